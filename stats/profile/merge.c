#include "stats/profile/merge.h"

/* How one part's numbers carry over to the sum. */
typedef struct {
    SpProfile *sum;
    const SpProfile *part;
    SpSymbolId *symbols; /* the part's symbol → the sum's */
    SpMetricId *metrics; /* the sum's metric → the part's */
    SpCost *factors;     /* by the sum's metric, for a part with fewer decimals */
} Mapping;

static void add_costs(const Mapping *map, SpCosts *to, size_t to_row, const SpCosts *from,
                      size_t from_row)
{
    for (SpMetricId metric = 0; metric < map->sum->n_metrics; metric++) {
        SpCost cost = sp_costs_get(from, from_row, map->metrics[metric]);
        to->overflowed |= __builtin_mul_overflow(cost, map->factors[metric], &cost);
        sp_costs_add(to, to_row, metric, cost);
    }
}

static void add_tree(const Mapping *map)
{
    const SpCallTree *from = &map->part->tree;
    SpCallTree *to = &map->sum->tree;
    g_autofree SpNodeId *nodes = g_new0(SpNodeId, from->count);
    for (SpNodeId id = 1; id < from->count; id++) {
        SpNode node = from->nodes[id];
        nodes[id] = sp_call_tree_child(to, nodes[node.parent], map->symbols[node.symbol]);
        add_costs(map, &to->self, nodes[id], &from->self, id);
        sp_costs_add_row(&to->calls, nodes[id], &from->calls, id);
    }
}

static void add_graph(const Mapping *map)
{
    g_autoptr(SpCallGraph) from = sp_profile_graph(map->part);
    SpCallGraph *to = map->sum->graph;
    for (SpSymbolId id = 0; id < sp_symbols_count(&map->part->symbols); id++) {
        add_costs(map, &to->self, map->symbols[id], &from->self, id);
        add_costs(map, &to->total, map->symbols[id], &from->total, id);
        sp_costs_add_row(&to->calls, map->symbols[id], &from->calls, id);
    }
    to->has_arc_self &= from->has_arc_self;
    to->has_arc_totals &= from->has_arc_totals;
    for (SpArcId id = 0; map->sum->shape == SP_SHAPE_GRAPH && id < from->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(from, id);
        SpArcId row = sp_call_graph_arc(to, map->symbols[arc.caller], map->symbols[arc.callee]);
        add_costs(map, &to->arc_self, row, &from->arc_self, id);
        add_costs(map, &to->arc_total, row, &from->arc_total, id);
        sp_costs_add_row(&to->arc_calls, row, &from->arc_calls, id);
    }
}

static void add_lines(const Mapping *map)
{
    const SpLineCosts *from = &map->part->lines;
    SpLineCosts *to = &map->sum->lines;
    for (uint32_t row = 0; row < from->count; row++) {
        SpSourceLine place = from->rows[row];
        const char *file = sp_strings_text(&from->files, place.file);
        place.symbol = map->symbols[place.symbol];
        place.file = sp_strings_add(&to->files, sp_span_of(file));
        add_costs(map, &to->self, sp_line_costs_row(to, place), &from->self, row);
    }
}

static void add_instructions(const Mapping *map)
{
    const SpInstructionCosts *from = &map->part->instructions;
    SpInstructionCosts *to = &map->sum->instructions;
    for (uint32_t row = 0; row < from->count; row++) {
        SpSymbolId symbol = map->symbols[from->rows[row].symbol];
        add_costs(map, &to->self, sp_instruction_costs_copy(to, from, row, symbol), &from->self,
                  row);
    }
}

static void add_part(SpProfile *sum, const SpProfile *part, SpRename rename)
{
    uint32_t n_symbols = sp_symbols_count(&part->symbols);
    g_autofree SpSymbolId *symbols = g_new(SpSymbolId, n_symbols);
    g_autofree SpMetricId *metrics = g_new0(SpMetricId, sum->n_metrics);
    g_autofree SpCost *factors = g_new0(SpCost, sum->n_metrics);
    Mapping map = {sum, part, symbols, metrics, factors};

    for (SpMetricId i = 0; i < sum->n_metrics; i++) {
        sp_profile_find_metric(part, sum->metrics[i].name, &metrics[i], NULL);
        unsigned lacking_decimals = sum->metrics[i].scale - part->metrics[metrics[i]].scale;
        factors[i] = (SpCost)sp_power_of_ten(lacking_decimals);
    }
    for (SpSymbolId id = 0; id < n_symbols; id++) {
        g_autofree char *name = rename ? rename(sp_symbols_name(&part->symbols, id)) : NULL;
        symbols[id] = sp_symbols_copy(&sum->symbols, &part->symbols, id, name);
        if (sum->has_samples)
            add_costs(&map, &sum->samples, symbols[id], &part->samples, id);
    }
    if (sum->shape == SP_SHAPE_TREE)
        add_tree(&map);
    else
        add_graph(&map);
    add_lines(&map);
    add_instructions(&map);
    sum->has_tasks |= part->has_tasks;
    sum->tree.self.overflowed |=
        __builtin_add_overflow(sum->untraced, part->untraced, &sum->untraced);
}

/* Adds `metric` to the sum if every part has it. */
static bool share_metric(SpProfile *sum, const SpMetric *metric, const SpProfile *const *parts,
                         size_t count, GError **error)
{
    unsigned scale = metric->scale;
    for (size_t i = 0; i < count; i++) {
        SpMetricId found;
        if (!sp_profile_find_metric(parts[i], metric->name, &found, NULL))
            return sum->n_metrics || sp_fail(error, "can't merge a profile of %s with one of %s",
                                             metric->name, parts[i]->metrics[0].name);
        const SpMetric *other = &parts[i]->metrics[found];
        if (!g_str_equal(other->unit, metric->unit))
            return sp_fail(error, "can't merge %s in %s with %s in %s", metric->name, metric->unit,
                           other->name, other->unit);
        scale = MAX(scale, other->scale);
    }
    sp_profile_add_metric(sum, metric->name, metric->unit, scale);
    return true;
}

SpProfile *sp_profile_merge(const SpProfile *const *parts, size_t count, SpRename rename,
                            GError **error)
{
    SpShape shape = SP_SHAPE_TREE;
    for (size_t i = 0; i < count; i++)
        shape = MIN(shape, parts[i]->shape);
    g_autoptr(SpProfile) sum = sp_profile_new(parts[0]->cpu, shape);
    sum->tick = parts[0]->tick;
    if (shape == SP_SHAPE_GRAPH)
        sum->graph->has_arc_self = sum->graph->has_arc_totals = true;

    bool has_ops = true;
    sum->has_calls = sum->has_samples = true;
    for (size_t i = 0; i < count; i++) {
        has_ops &= parts[i]->ops.count > 0;
        sum->has_calls &= parts[i]->has_calls;
        sum->has_samples &= parts[i]->has_samples;
    }
    for (SpMetricId metric = 0; metric < parts[0]->n_metrics; metric++) {
        if (!share_metric(sum, &parts[0]->metrics[metric], parts, count, error))
            return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        add_part(sum, parts[i], rename);
        if (has_ops)
            sp_op_records_append(&sum->ops, &parts[i]->ops);
    }
    return sp_profile_finish(sum, error) ? g_steal_pointer(&sum) : NULL;
}

/* Whether the sum would lose nothing by the part, and need no more decimals. */
static bool can_take(const SpProfile *sum, const SpProfile *part)
{
    for (SpMetricId i = 0; i < sum->n_metrics; i++) {
        const SpMetric *metric = &sum->metrics[i];
        SpMetricId found;
        if (!sp_profile_find_metric(part, metric->name, &found, NULL) ||
            !g_str_equal(part->metrics[found].unit, metric->unit) ||
            part->metrics[found].scale > metric->scale)
            return false;
    }
    return sum->shape <= part->shape && sum->has_calls <= part->has_calls &&
           sum->has_samples <= part->has_samples && sum->ops.count == 0;
}

bool sp_profile_add(SpProfile **sum, const SpProfile *part, GError **error)
{
    if (can_take(*sum, part)) {
        add_part(*sum, part, NULL);
        return true;
    }
    SpProfile *merged = sp_profile_merge((const SpProfile *[]){*sum, part}, 2, NULL, error);
    if (!merged)
        return false;
    sp_profile_free(*sum);
    *sum = merged;
    return true;
}

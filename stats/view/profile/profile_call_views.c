/* The views of `profile` that show who calls whom: --tree and --callers. */
#include <math.h>
#include <stdlib.h>

#include "stats/profile/subtree.h"
#include "stats/view/profile/profile_views.h"

#define TREE_THRESHOLD_AS_TEXT 0.5
#define MAX_INDENTED_DEPTH 40

typedef struct {
    const SpProfile *profile;
    const SpCost *totals;
} TreeOrder;

static int compare_siblings(const void *a, const void *b, void *data)
{
    const TreeOrder *order = data;
    SpNodeId x = *(const SpNodeId *)a;
    SpNodeId y = *(const SpNodeId *)b;
    if (order->totals[x] != order->totals[y])
        return order->totals[x] > order->totals[y] ? -1 : 1;
    const SpProfile *profile = order->profile;
    return strcmp(sp_symbols_label(&profile->symbols, profile->tree.nodes[x].symbol),
                  sp_symbols_label(&profile->symbols, profile->tree.nodes[y].symbol));
}

static void add_calls(SpTable *table, const SpProfileItem *item, int64_t calls)
{
    sp_table_add_value(table, item->result->has_calls ? sp_value_integer(calls) : SP_ABSENT);
}

static void add_node_row(SpTable *table, const SpProfileItem *item, const SpTreeWalk *walk,
                         SpCost total)
{
    const SpProfile *profile = item->result->profile;
    SpCost self = sp_costs_get(&profile->tree.self, walk->node, item->result->metric_id);
    sp_start_profile_row(table, item);
    sp_table_add_value(table, sp_value_integer(walk->depth - 1));
    sp_table_add_text(table,
                      sp_symbols_label(&profile->symbols, profile->tree.nodes[walk->node].symbol));
    sp_add_cost(table, item, self);
    sp_add_cost(table, item, total);
    sp_add_share(table, item, self);
    sp_add_share(table, item, total);
    add_calls(table, item, sp_costs_get(&profile->tree.calls, walk->node, 0));
}

static void add_node_line(SpTable *table, const SpProfileItem *item, const SpTreeWalk *walk,
                          SpCost total)
{
    const SpProfile *profile = item->result->profile;
    sp_add_share(table, item, total);
    sp_add_cost(table, item, total);
    sp_add_share(table, item,
                 sp_costs_get(&profile->tree.self, walk->node, item->result->metric_id));
    if (item->result->has_calls)
        add_calls(table, item, sp_costs_get(&profile->tree.calls, walk->node, 0));

    const char *label = sp_symbols_label(&profile->symbols, profile->tree.nodes[walk->node].symbol);
    uint32_t depth = walk->depth - 1;
    if (depth <= MAX_INDENTED_DEPTH)
        sp_table_add_printf(table, "%*s%s", 2 * (int)depth, "", label);
    else
        sp_table_add_printf(table, "%*s[%u] %s", 2 * MAX_INDENTED_DEPTH, "", depth, label);
}

typedef void (*AddNode)(SpTable *table, const SpProfileItem *item, const SpTreeWalk *walk,
                        SpCost total);

/* Returns whether the threshold left any node out. */
static bool add_nodes(SpTable *table, const SpProfileItem *item, double threshold, AddNode add)
{
    const SpProfile *profile = item->result->profile;
    size_t limit = item->options->limit.value;
    double least = threshold / 100 * fabs((double)item->result->total);
    g_autofree SpCost *totals = sp_call_tree_totals(&profile->tree, item->result->metric_id);
    TreeOrder order = {profile, totals};
    g_auto(SpTreeWalk) walk = sp_tree_walk_start(&profile->tree, compare_siblings, &order);

    bool left_out = false;
    for (size_t count = 0; (limit == 0 || count < limit) && sp_tree_walk_next(&walk);) {
        if (!walk.entering)
            continue;
        if (fabs((double)totals[walk.node]) < least) {
            sp_tree_walk_skip_children(&walk);
            left_out = true;
            continue;
        }
        add(table, item, &walk, totals[walk.node]);
        count++;
    }
    return left_out;
}

static void add_tree_rows(SpTable *table, const SpProfileItem *item)
{
    add_nodes(table, item, item->options->threshold.value, add_node_row);
}

static void fill_tree_text(SpTable *table, const SpProfileItem *item)
{
    sp_table_add_column(table, "total%", SP_COLUMN_PERCENT);
    sp_table_add_column(table, "total", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "self%", SP_COLUMN_PERCENT);
    if (item->result->has_calls)
        sp_table_add_column(table, "calls", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "symbol", SP_COLUMN_TEXT);

    const SpProfileOptions *options = item->options;
    bool by_default = !options->threshold.given && !options->limit.given;
    double threshold = by_default ? TREE_THRESHOLD_AS_TEXT : options->threshold.value;
    if (add_nodes(table, item, threshold, add_node_line) && by_default)
        table->footer =
            g_strdup_printf("(paths under %g%% are left out; -n 0 shows all)", threshold);
}

static const SpColumn tree_columns[] = {
    {"depth", SP_COLUMN_NUMBER},     {"symbol", SP_COLUMN_TEXT},
    {"self", SP_COLUMN_NUMBER},      {"total", SP_COLUMN_NUMBER},
    {"self_pct", SP_COLUMN_PERCENT}, {"total_pct", SP_COLUMN_PERCENT},
    {"calls", SP_COLUMN_NUMBER},     {0},
};

const SpProfileView sp_tree_view = {tree_columns, add_tree_rows, fill_tree_text};

typedef enum {
    CALLER,
    FUNCTION,
    CALLEE,
} Relation;

typedef struct {
    SpSymbolId subject;
    Relation relation;
    const char *label;
    bool has_cost;
    SpCost cost;
    int64_t calls;
} Neighbour;

static int compare_neighbours(const void *a, const void *b)
{
    const Neighbour *x = a;
    const Neighbour *y = b;
    if (x->subject != y->subject)
        return x->subject < y->subject ? -1 : 1;
    if (x->relation != y->relation)
        return x->relation < y->relation ? -1 : 1;
    if (x->cost != y->cost)
        return x->cost > y->cost ? -1 : 1;
    return strcmp(x->label, y->label);
}

static bool is_subject(const SpProfileItem *item, SpSymbolId id)
{
    const SpSymbols *symbols = &item->result->profile->symbols;
    return sp_function_is_named(sp_symbols_name(symbols, id), item->options->callers, NULL) ||
           g_str_equal(sp_symbols_label(symbols, id), item->options->callers);
}

bool sp_has_called_function(const SpProfileItem *item)
{
    for (SpSymbolId id = 0; id < sp_symbols_count(&item->result->profile->symbols); id++) {
        if (is_subject(item, id))
            return true;
    }
    return false;
}

static GArray *find_neighbours(const SpProfileItem *item)
{
    const SpSymbols *symbols = &item->result->profile->symbols;
    SpMetricId metric = item->result->metric_id;
    g_autoptr(SpCallGraph) graph = sp_profile_graph(item->result->profile);
    g_autofree bool *chosen = g_new(bool, sp_symbols_count(symbols));
    GArray *rows = g_array_new(false, false, sizeof(Neighbour));
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        Neighbour row = {
            .subject = id,
            .relation = FUNCTION,
            .label = sp_symbols_label(symbols, id),
            .has_cost = true,
            .cost = sp_costs_get(&graph->total, id, metric),
            .calls = sp_costs_get(&graph->calls, id, SP_CALLS),
        };
        chosen[id] = is_subject(item, id);
        if (chosen[id])
            g_array_append_val(rows, row);
    }
    for (SpArcId id = 0; id < graph->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(graph, id);
        for (Relation relation = CALLER; relation <= CALLEE; relation += CALLEE) {
            Neighbour row = {
                .subject = relation == CALLER ? arc.callee : arc.caller,
                .relation = relation,
                .label = sp_symbols_label(symbols, relation == CALLER ? arc.caller : arc.callee),
                .has_cost = graph->has_arc_totals,
                .cost = sp_costs_get(&graph->arc_total, id, metric),
                .calls = sp_costs_get(&graph->arc_calls, id, SP_CALLS),
            };
            if (chosen[row.subject])
                g_array_append_val(rows, row);
        }
    }
    g_array_sort(rows, compare_neighbours);
    return rows;
}

static void add_neighbours(SpTable *table, const SpProfileItem *item, bool as_data)
{
    static const char *const relations[] = {"caller", "function", "callee"};
    size_t limit = item->options->limit.value;
    g_autoptr(GArray) rows = find_neighbours(item);
    size_t rank = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Neighbour *row = &g_array_index(rows, Neighbour, i);
        rank = i && row[-1].relation == row->relation && row[-1].subject == row->subject ? rank + 1
                                                                                         : 0;
        if (limit && rank >= limit)
            continue;
        if (as_data)
            sp_start_profile_row(table, item);
        sp_table_add_text(table, relations[row->relation]);
        sp_table_add_text(table, row->label);
        if (row->has_cost) {
            sp_add_cost(table, item, row->cost);
            sp_add_share(table, item, row->cost);
        } else {
            sp_table_add_value(table, SP_ABSENT);
            sp_table_add_value(table, SP_ABSENT);
        }
        add_calls(table, item, row->calls);
    }
}

static const SpColumn neighbour_columns[] = {
    {"relation", SP_COLUMN_TEXT},     {"symbol", SP_COLUMN_TEXT},  {"total", SP_COLUMN_NUMBER},
    {"total_pct", SP_COLUMN_PERCENT}, {"calls", SP_COLUMN_NUMBER}, {0},
};

static void add_neighbour_rows(SpTable *table, const SpProfileItem *item)
{
    add_neighbours(table, item, true);
}

static void fill_neighbour_text(SpTable *table, const SpProfileItem *item)
{
    sp_add_columns(table, neighbour_columns);
    add_neighbours(table, item, false);
}

const SpProfileView sp_callers_view = {neighbour_columns, add_neighbour_rows, fill_neighbour_text};

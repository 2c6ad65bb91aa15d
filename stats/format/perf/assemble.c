#include "stats/format/perf/assemble.h"

#include "stats/format/limits.h"

#define NO_METRIC UINT_MAX

typedef struct {
    const SpProfile *tally;
    SpCost *samples; /* by node, with its descendants' */
    SpCost *periods;
    SpProfile *model;
    SpMetricId *metrics;     /* by the node of an event */
    SpMetricId count_metric; /* for the number of samples, or NO_METRIC */
    SpNodeId *commands;      /* by the symbol of a task: the node of its busiest command */
} Assembly;

static const char *name_of(const SpProfile *tally, SpNodeId node)
{
    return sp_symbols_name(&tally->symbols, tally->tree.nodes[node].symbol);
}

static bool is_absent(const SpProfile *tally, SpNodeId node)
{
    return g_str_equal(name_of(tally, node), SP_PERF_ABSENT);
}

static int compare_nodes(const void *a, const void *b, void *data)
{
    const SpProfile *tally = data;
    const SpInterned *keys = tally->symbols.keys.items;
    const SpInterned *left = &keys[tally->tree.nodes[*(const SpNodeId *)a].symbol];
    const SpInterned *right = &keys[tally->tree.nodes[*(const SpNodeId *)b].symbol];
    if (left == right)
        return 0;
    int order = memcmp(left->text, right->text, MIN(left->length, right->length));
    return order ? order : (left->length > right->length) - (left->length < right->length);
}

static void add_event(Assembly *assembly, SpNodeId node)
{
    const char *name = name_of(assembly->tally, node);
    const char *unit = "samples";
    if (assembly->periods[node]) {
        bool is_clock = g_str_has_prefix(name, "cpu-clock") || g_str_has_prefix(name, "task-clock");
        unit = is_clock ? "ns" : "events";
    }
    if (is_absent(assembly->tally, node))
        name = unit;
    assembly->metrics[node] = sp_profile_add_metric(assembly->model, name, unit, 0);
}

static bool add_metrics(Assembly *assembly, const char *first_event, GError **error)
{
    const SpProfile *tally = assembly->tally;
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(SpNodeId));
    for (SpNodeId node = 1; node < tally->tree.count; node++) {
        if (tally->tree.nodes[node].parent != SP_ROOT_NODE)
            continue;
        if (g_str_equal(name_of(tally, node), first_event))
            add_event(assembly, node);
        else
            g_array_append_val(events, node);
    }
    if (events->len >= SP_MAX_METRICS)
        return sp_fail(error, "more than %d kinds of event; record fewer", SP_MAX_METRICS);
    g_array_sort_with_data(events, compare_nodes, (void *)tally);
    for (guint i = 0; i < events->len; i++)
        add_event(assembly, g_array_index(events, SpNodeId, i));

    /* Samples of different events don't add up to anything. */
    if (events->len == 0 && assembly->periods[SP_ROOT_NODE] && !g_str_equal(first_event, "samples"))
        assembly->count_metric = sp_profile_add_metric(assembly->model, "samples", "samples", 0);
    return true;
}

/* A task is renamed by exec, and a process's threads may have names of their own. */
static void find_commands(Assembly *assembly)
{
    const SpProfile *tally = assembly->tally;
    g_auto(SpTreeWalk) walk = sp_tree_walk_start(&tally->tree, NULL, NULL);
    while (sp_tree_walk_next(&walk)) {
        if (!walk.entering || walk.depth != SP_PERF_COMMAND_DEPTH)
            continue;
        sp_tree_walk_skip_children(&walk);
        SpNodeId task = tally->tree.nodes[walk.node].parent;
        SpNodeId *best = &assembly->commands[tally->tree.nodes[task].symbol];
        SpCost lead = assembly->samples[walk.node] - assembly->samples[*best];
        if (*best == SP_ROOT_NODE || lead > 0 ||
            (lead == 0 && compare_nodes(&walk.node, best, (void *)tally) < 0))
            *best = walk.node;
    }
}

static SpProfile *part_of(const Assembly *assembly, SpParts *parts, SpNodeId task, SpSplit split)
{
    const SpProfile *tally = assembly->tally;
    g_autofree char *name = NULL;
    if (split != SP_SPLIT_NONE) {
        SpNodeId command = assembly->commands[tally->tree.nodes[task].symbol];
        name = sp_part_name(is_absent(tally, command) ? "" : name_of(tally, command),
                            is_absent(tally, task) ? "" : name_of(tally, task));
    }
    uint32_t index = sp_parts_find(parts, name ? name : "");
    return parts->reading->profiles->pdata[index];
}

static void add_costs(const Assembly *assembly, SpCosts *costs, size_t row, SpMetricId metric,
                      SpNodeId from)
{
    const SpCosts *tallied = &assembly->tally->tree.self;
    sp_costs_add(costs, row, metric, sp_costs_get(tallied, from, SP_PERF_WEIGHT));
    if (assembly->count_metric != NO_METRIC)
        sp_costs_add(costs, row, assembly->count_metric,
                     sp_costs_get(tallied, from, SP_PERF_SAMPLES));
}

/* A sample may have neither a command nor frames. */
static SpNodeId or_unknown(SpProfile *part, SpNodeId node)
{
    if (node != SP_ROOT_NODE)
        return node;
    return sp_call_tree_child(&part->tree, node, sp_symbols_add(&part->symbols, (SpSpan){0}));
}

/* Copies a command, frame or source line under `parent`, and returns the node that it is in. */
static SpNodeId copy_node(const Assembly *assembly, SpNodeId from, SpProfile *part, SpNodeId parent,
                          SpMetricId metric)
{
    const SpProfile *tally = assembly->tally;
    SpSymbolId symbol = tally->tree.nodes[from].symbol;
    uint32_t line = sp_symbols_line(&tally->symbols, symbol);
    SpNodeId node = parent;
    if (line) {
        node = or_unknown(part, parent);
        uint32_t file = sp_strings_add(&part->lines.files, sp_span_of(name_of(tally, from)));
        SpSourceLine place = {part->tree.nodes[node].symbol, file, line};
        add_costs(assembly, &part->lines.self, sp_line_costs_row(&part->lines, place), metric,
                  from);
    } else if (!is_absent(tally, from)) {
        symbol = sp_symbols_copy(&part->symbols, &tally->symbols, symbol, NULL);
        node = sp_call_tree_child(&part->tree, parent, symbol);
    }

    if (sp_costs_get(&tally->tree.self, from, SP_PERF_SAMPLES))
        add_costs(assembly, &part->tree.self, or_unknown(part, node), metric, from);
    return node;
}

static bool copy_stacks(const Assembly *assembly, SpSplit split, SpReading *reading, GError **error)
{
    const SpProfile *tally = assembly->tally;
    g_auto(SpParts) parts = {.reading = reading, .model = assembly->model};
    g_autofree SpNodeId *copies = g_new0(SpNodeId, tally->tree.count);
    SpMetricId metric = 0;
    SpProfile *part = NULL;
    g_auto(SpTreeWalk) walk = sp_tree_walk_start(&tally->tree, compare_nodes, (void *)tally);
    while (sp_tree_walk_next(&walk)) {
        if (!walk.entering)
            continue;
        SpNodeId parent = copies[tally->tree.nodes[walk.node].parent];
        if (walk.depth == SP_PERF_EVENT_DEPTH)
            metric = assembly->metrics[walk.node];
        else if (walk.depth == SP_PERF_TASK_DEPTH)
            part = part_of(assembly, &parts, walk.node, split);
        else if (part)
            copies[walk.node] = copy_node(assembly, walk.node, part, parent, metric);
        if (!sp_parts_within_limit(&parts, error))
            return false;
    }
    return true;
}

static void name_other_events(const Assembly *assembly, SpNotes *notes)
{
    const SpProfile *model = assembly->model;
    if (model->n_metrics == 1 || assembly->count_metric != NO_METRIC)
        return;
    g_autoptr(GString) others = g_string_new(NULL);
    for (SpMetricId i = 1; i < model->n_metrics; i++)
        g_string_append_printf(others, "%s%s", i > 1 ? ", " : "", model->metrics[i].name);
    sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                 "each perf event is a metric: %s is the default, and --metric also takes %s",
                 model->metrics[0].name, others->str);
}

static bool has_task_ids(const SpProfile *tally)
{
    const SpNode *nodes = tally->tree.nodes;
    for (SpNodeId node = 1; node < tally->tree.count; node++) {
        SpNodeId parent = nodes[node].parent;
        if (parent != SP_ROOT_NODE && nodes[parent].parent == SP_ROOT_NODE &&
            !is_absent(tally, node))
            return true;
    }
    return false;
}

bool sp_perf_assemble(const SpProfile *tally, const char *first_event, SpSplit split,
                      SpReading *reading, GError **error)
{
    if (split != SP_SPLIT_NONE && !has_task_ids(tally))
        return sp_fail(error, "--split needs ids; print them with 'perf script -F +pid,+tid'");
    g_autofree SpCost *samples = sp_call_tree_totals(&tally->tree, SP_PERF_SAMPLES);
    g_autofree SpCost *periods = sp_call_tree_totals(&tally->tree, SP_PERF_PERIODS);
    g_autofree SpMetricId *metrics = g_new0(SpMetricId, tally->tree.count);
    g_autofree SpNodeId *commands = g_new0(SpNodeId, sp_symbols_count(&tally->symbols));
    g_autoptr(SpProfile) model = sp_profile_new(NULL, SP_SHAPE_TREE);
    Assembly assembly = {tally, samples, periods, model, metrics, NO_METRIC, commands};
    if (!add_metrics(&assembly, first_event, error))
        return false;
    find_commands(&assembly);
    if (!sp_costs_within_limit(tally->tree.count, model, error) ||
        !copy_stacks(&assembly, split, reading, error))
        return false;
    name_other_events(&assembly, reading->notes);
    return true;
}

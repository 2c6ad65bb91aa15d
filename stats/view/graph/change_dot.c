#include "stats/view/graph/change_dot.h"

#include <math.h>

#include "stats/view/graph/dot.h"
#include "stats/view/table/profile_text.h"

#define GROWN_COLOUR 0xd6604d
#define SHRUNK_COLOUR 0x4393c3
#define UNCHANGED_COLOUR 0xf4f4f4

/* What a function's cost counts for beside its change, so that the graph keeps its context. */
#define CONTEXT_WEIGHT 0.05

typedef struct {
    double self[SP_SIDES];
    double total[SP_SIDES];
    bool is_shown;
} Function;

typedef struct {
    uint32_t caller;
    uint32_t callee;
    double cost[SP_SIDES];
} Call;

typedef struct {
    const SpChangeDotOptions *options;
    SpStrings names;
    GArray *functions; /* of Function, by name */
    GArray *calls;     /* of Call */
    SpIntMap call_index;
    double whole[SP_SIDES];
    bool has_totals;
    bool has_call_costs;
} Graph;

static Function *function_at(const Graph *graph, uint32_t id)
{
    return &g_array_index(graph->functions, Function, id);
}

static double change_of(const double costs[SP_SIDES])
{
    return costs[SP_NEW] - costs[SP_BASE];
}

static double larger_of(const double costs[SP_SIDES])
{
    return fmax(fabs(costs[SP_BASE]), fabs(costs[SP_NEW]));
}

static void add_side(Graph *graph, const SpSideProfile *source, SpSide side)
{
    const SpProfile *profile = source->profile;
    SpMetricId metric = source->metric;
    double sum = (double)sp_profile_total(profile, metric);
    double divisor = graph->options->share
                         ? (sum != 0 ? sum / 100 : 1)
                         : source->n_runs * (double)sp_power_of_ten(profile->metrics[metric].scale);
    g_autoptr(SpCallGraph) costs = sp_profile_graph(profile);
    graph->whole[side] = sum / divisor;
    graph->has_totals &= profile->shape != SP_SHAPE_FLAT;
    graph->has_call_costs &= costs->has_arc_totals;

    g_autofree uint32_t *ids = g_new(uint32_t, sp_symbols_count(&profile->symbols) + 1);
    const SpCosts *totals = profile->shape == SP_SHAPE_FLAT ? &costs->self : &costs->total;
    for (SpSymbolId id = 0; id < sp_symbols_count(&profile->symbols); id++) {
        ids[id] = sp_strings_add(&graph->names, sp_span_of(sp_symbols_name(&profile->symbols, id)));
        g_array_set_size(graph->functions, graph->names.count);
        Function *function = function_at(graph, ids[id]);
        function->self[side] += (double)sp_costs_get(&costs->self, id, metric) / divisor;
        function->total[side] += (double)sp_costs_get(totals, id, metric) / divisor;
    }
    for (SpArcId id = 0; id < costs->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(costs, id);
        Call call = {.caller = ids[arc.caller], .callee = ids[arc.callee]};
        guint place = sp_int_map_add(&graph->call_index, sp_pair_key(call.caller, call.callee),
                                     graph->calls->len);
        if (place == graph->calls->len)
            g_array_append_val(graph->calls, call);
        g_array_index(graph->calls, Call, place).cost[side] +=
            (double)sp_costs_get(&costs->arc_total, id, metric) / divisor;
    }
}

static double interest_of(const Graph *graph, const Function *function)
{
    double own = fabs(change_of(function->self));
    double change = graph->has_totals ? fmax(own, fabs(change_of(function->total))) : own;
    return change + CONTEXT_WEIGHT * larger_of(function->total);
}

static int by_interest(const void *a, const void *b, void *graph)
{
    double x = interest_of(graph, function_at(graph, *(const uint32_t *)a));
    double y = interest_of(graph, function_at(graph, *(const uint32_t *)b));
    return (x < y) - (x > y);
}

/* Returns their numbers. */
static GArray *choose_functions(Graph *graph)
{
    GArray *shown = g_array_new(false, false, sizeof(uint32_t));
    double least = larger_of(graph->whole) * graph->options->threshold / 100;
    for (uint32_t id = 0; id < graph->functions->len; id++) {
        double cost = larger_of(function_at(graph, id)->total);
        if (cost > 0 && cost >= least)
            g_array_append_val(shown, id);
    }
    g_array_sort_with_data(shown, by_interest, graph);
    if (graph->options->max_nodes && shown->len > graph->options->max_nodes)
        g_array_set_size(shown, (guint)graph->options->max_nodes);
    for (guint i = 0; i < shown->len; i++)
        function_at(graph, g_array_index(shown, uint32_t, i))->is_shown = true;
    return shown;
}

static void append_change(GString *text, const Graph *graph, const double costs[SP_SIDES])
{
    double change = change_of(costs);
    if (graph->options->share)
        g_string_append_printf(text, "%+.2fpt", change);
    else if (fabs(change) >= 1e9)
        g_string_append_printf(text, "%+.4gG", change / 1e9);
    else if (fabs(change) >= 1e6)
        g_string_append_printf(text, "%+.4gM", change / 1e6);
    else
        g_string_append_printf(text, fabs(change) >= 1000 ? "%+.0f" : "%+.4g", change);
}

static void append_cost(GString *text, const Graph *graph, const char *name,
                        const double costs[SP_SIDES])
{
    g_string_append_printf(text, "%s%s ", text->len ? "\n" : "", name);
    append_change(text, graph, costs);
    if (graph->options->share)
        g_string_append_printf(text, " (%.2f%% → %.2f%%)", costs[SP_BASE], costs[SP_NEW]);
    else if (costs[SP_BASE] != 0 && change_of(costs) != 0)
        g_string_append_printf(text, " (%+.1f%%)", 100 * change_of(costs) / fabs(costs[SP_BASE]));
}

static void draw_functions(GString *dot, const Graph *graph, const GArray *shown)
{
    double largest = 0;
    for (uint32_t id = 0; id < graph->functions->len; id++)
        largest = fmax(largest, fabs(change_of(function_at(graph, id)->self)));
    for (guint i = 0; i < shown->len; i++) {
        uint32_t id = g_array_index(shown, uint32_t, i);
        const Function *function = function_at(graph, id);
        g_autoptr(GString) detail = g_string_new(NULL);
        if (change_of(function->self) != 0)
            append_cost(detail, graph, "self", function->self);
        if (graph->has_totals && change_of(function->total) != change_of(function->self))
            append_cost(detail, graph, "total", function->total);
        double change = change_of(function->self);
        double strength = largest > 0 ? sqrt(fabs(change) / largest) : 0;
        SpDotNode node = {
            .id = id,
            .name = sp_strings_text(&graph->names, id),
            .detail = detail->len ? detail->str : NULL,
            .fill = sp_blend_colours(UNCHANGED_COLOUR, change > 0 ? GROWN_COLOUR : SHRUNK_COLOUR,
                                     strength),
            .emphasis = strength,
        };
        sp_dot_add_node(dot, &node);
    }
}

static void draw_calls(GString *dot, const Graph *graph)
{
    double whole = larger_of(graph->whole);
    for (guint i = 0; i < graph->calls->len; i++) {
        const Call *call = &g_array_index(graph->calls, Call, i);
        if (!function_at(graph, call->caller)->is_shown ||
            !function_at(graph, call->callee)->is_shown)
            continue;
        g_autoptr(GString) label = g_string_new(NULL);
        if (graph->has_call_costs && change_of(call->cost) != 0)
            append_change(label, graph, call->cost);
        double weight = whole > 0 ? fmin(larger_of(call->cost) / whole, 1) : 0;
        sp_dot_add_edge(dot, &(SpDotEdge){call->caller, call->callee, label->str, weight, false});
    }
}

static SpValue mean_untraced(const SpSideProfile *side)
{
    return sp_value_integer(sp_profile_untraced(side->profile, side->metric) /
                            MAX(side->n_runs, 1));
}

GString *sp_change_dot(const SpSideProfile sides[SP_SIDES], const SpChangeDotOptions *options)
{
    g_autoptr(GArray) functions = g_array_new(false, true, sizeof(Function));
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Call));
    Graph graph = {.options = options, .functions = functions, .calls = calls};
    graph.has_totals = graph.has_call_costs = true;
    for (SpSide side = 0; side < SP_SIDES; side++)
        add_side(&graph, &sides[side], side);
    g_autoptr(GArray) shown = choose_functions(&graph);

    g_autoptr(GString) title = g_string_new(options->title);
    if (options->share)
        g_string_append(title, "\nShares of each total");
    else
        append_cost(title, &graph, sides[SP_NEW].profile->metrics[sides[SP_NEW].metric].unit,
                    graph.whole);
    sp_append_untraced(title, mean_untraced(&sides[SP_BASE]), mean_untraced(&sides[SP_NEW]));
    g_string_append_printf(title, "; %u of %u functions, shaded by the change in self cost",
                           shown->len, functions->len);

    GString *dot = sp_dot_begin(title->str);
    draw_functions(dot, &graph, shown);
    draw_calls(dot, &graph);
    sp_dot_add_legend(dot, (const char *[]){"higher", "unchanged", "lower"},
                      (SpColour[]){GROWN_COLOUR, UNCHANGED_COLOUR, SHRUNK_COLOUR}, 3);
    sp_dot_end(dot);
    sp_strings_clear(&graph.names);
    sp_int_map_clear(&graph.call_index);
    return dot;
}

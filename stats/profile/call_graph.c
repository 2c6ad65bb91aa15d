#include "stats/profile/call_graph.h"

SpCallGraph *sp_call_graph_new(void)
{
    SpCallGraph *graph = g_atomic_rc_box_new0(SpCallGraph);
    graph->arcs = g_array_new(false, false, sizeof(SpArc));
    return graph;
}

SpCallGraph *sp_call_graph_ref(SpCallGraph *graph)
{
    return g_atomic_rc_box_acquire(graph);
}

static void clear_graph(void *data)
{
    SpCallGraph *graph = data;
    sp_costs_clear(&graph->self);
    sp_costs_clear(&graph->total);
    sp_costs_clear(&graph->calls);
    g_array_unref(graph->arcs);
    sp_costs_clear(&graph->arc_calls);
    sp_costs_clear(&graph->arc_self);
    sp_costs_clear(&graph->arc_total);
    sp_int_map_clear(&graph->arc_index);
}

void sp_call_graph_unref(SpCallGraph *graph)
{
    if (graph)
        g_atomic_rc_box_release_full(graph, clear_graph);
}

SpArcId sp_call_graph_arc(SpCallGraph *graph, SpSymbolId caller, SpSymbolId callee)
{
    SpArcId id = sp_int_map_add(&graph->arc_index, sp_pair_key(caller, callee), graph->arcs->len);
    if (id == graph->arcs->len) {
        SpArc arc = {caller, callee};
        g_array_append_val(graph->arcs, arc);
    }
    return id;
}

/* Functions and arcs are summed alike; this is where the sums of one kind go. */
typedef struct {
    SpCosts *self;
    SpCosts *total;
    SpCosts *calls;
    SpCosts on_stack;
} Sums;

static void visit(Sums *sums, size_t row, const SpTreeWalk *walk, const SpCosts *node_totals)
{
    bool outermost = sp_costs_get(&sums->on_stack, row, 0) == 0;
    sp_costs_add(&sums->on_stack, row, 0, walk->entering ? 1 : -1);
    if (!walk->entering)
        return;
    SpCost calls = sp_costs_get(&walk->tree->calls, walk->node, 0);
    sp_costs_add_row(sums->self, row, &walk->tree->self, walk->node);
    sp_costs_add(sums->calls, row, SP_CALLS, calls);
    if (outermost) {
        sp_costs_add_row(sums->total, row, node_totals, walk->node);
        sp_costs_add(sums->calls, row, SP_PRIMITIVE_CALLS, calls);
    }
}

SpCallGraph *sp_call_graph_from_tree(const SpCallTree *tree, bool with_arcs)
{
    g_auto(SpCosts) node_totals = {0};
    sp_costs_reserve(&node_totals, tree->count, tree->self.n_columns);
    for (SpNodeId node = tree->count - 1; node > SP_ROOT_NODE; node--) {
        sp_costs_add_row(&node_totals, node, &tree->self, node);
        sp_costs_add_row(&node_totals, tree->nodes[node].parent, &node_totals, node);
    }

    SpCallGraph *graph = sp_call_graph_new();
    graph->has_arc_self = graph->has_arc_totals = with_arcs;
    Sums functions = {&graph->self, &graph->total, &graph->calls, {0}};
    Sums arcs = {&graph->arc_self, &graph->arc_total, &graph->arc_calls, {0}};
    g_auto(SpTreeWalk) walk = sp_tree_walk_start(tree, NULL, NULL);
    while (sp_tree_walk_next(&walk)) {
        SpNode node = tree->nodes[walk.node];
        visit(&functions, node.symbol, &walk, &node_totals);
        if (with_arcs && node.parent != SP_ROOT_NODE) {
            SpArcId arc = sp_call_graph_arc(graph, tree->nodes[node.parent].symbol, node.symbol);
            visit(&arcs, arc, &walk, &node_totals);
        }
    }
    sp_costs_clear(&functions.on_stack);
    sp_costs_clear(&arcs.on_stack);
    return graph;
}

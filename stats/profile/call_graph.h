/* Costs per function, and per arc from a caller to a callee. */
#pragma once

#include "stats/profile/call_tree.h"

/* The columns of a table of call counts. */
enum {
    SP_CALLS,
    SP_PRIMITIVE_CALLS, /* made while the function, or the arc, was not already on the stack */
};

typedef uint32_t SpArcId;

typedef struct {
    SpSymbolId caller;
    SpSymbolId callee;
} SpArc;

/* Reference counted. Totals count a cost once, however often a function or arc recurs above it. */
typedef struct {
    SpCosts self;  /* symbol × metric */
    SpCosts total; /* symbol × metric */
    SpCosts calls; /* symbol × call count */

    GArray *arcs;      /* of SpArc */
    SpCosts arc_calls; /* arc × call count */
    SpCosts arc_self;  /* arc × metric: the callee's own cost when called this way */
    SpCosts arc_total; /* arc × metric */
    bool has_arc_self;
    bool has_arc_totals;

    SpIntMap arc_index;
} SpCallGraph;

SpCallGraph *sp_call_graph_new(void);
SpCallGraph *sp_call_graph_ref(SpCallGraph *graph);
void sp_call_graph_unref(SpCallGraph *graph);

/* The arc between these two, added if there is none. */
SpArcId sp_call_graph_arc(SpCallGraph *graph, SpSymbolId caller, SpSymbolId callee);

static inline SpArc sp_call_graph_arc_at(const SpCallGraph *graph, SpArcId arc)
{
    return g_array_index(graph->arcs, SpArc, arc);
}

/* Follows Python's accounting for recursion. Leaving out the arcs saves most of the time. */
SpCallGraph *sp_call_graph_from_tree(const SpCallTree *tree, bool with_arcs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpCallGraph, sp_call_graph_unref)

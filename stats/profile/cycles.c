/* Tarjan's strongly connected components, as a loop, since call chains can be very long. */
#include "stats/profile/cycles.h"

typedef struct {
    SpArcId next_arc; /* that the search has yet to follow */
    uint32_t order;   /* of discovery, from 1 */
    uint32_t lowest;  /* the earliest unassigned function that it reaches */
    SpSymbolId parent;
    SpSymbolId below; /* on the stack of unassigned functions */
} Visit;

typedef struct {
    const SpCallGraph *graph;
    SpArcId *next_of_caller;
    Visit *visits;
    SpSymbolId *leaders;
    SpSymbolId top;
    uint32_t n_visited;
} Search;

static void enter(Search *search, SpSymbolId id, SpSymbolId parent)
{
    Visit *visit = &search->visits[id];
    visit->order = visit->lowest = ++search->n_visited;
    visit->parent = parent;
    visit->below = search->top;
    search->top = id;
}

static void leave(Search *search, SpSymbolId id)
{
    const Visit *visit = &search->visits[id];
    if (visit->lowest < visit->order) {
        Visit *parent = &search->visits[visit->parent];
        parent->lowest = MIN(parent->lowest, visit->lowest);
        return;
    }
    for (; search->top != visit->below; search->top = search->visits[search->top].below)
        search->leaders[search->top] = id;
}

static void search_from(Search *search, SpSymbolId id)
{
    enter(search, id, SP_NO_SYMBOL);
    while (id != SP_NO_SYMBOL) {
        Visit *visit = &search->visits[id];
        if (visit->next_arc == SP_NO_INDEX) {
            leave(search, id);
            id = visit->parent;
            continue;
        }
        SpSymbolId callee = sp_call_graph_arc_at(search->graph, visit->next_arc).callee;
        visit->next_arc = search->next_of_caller[visit->next_arc];
        if (!search->visits[callee].order) {
            enter(search, callee, id);
            id = callee;
        } else if (search->leaders[callee] == SP_NO_SYMBOL) {
            visit->lowest = MIN(visit->lowest, search->visits[callee].order);
        }
    }
}

SpSymbolId *sp_call_graph_cycles(const SpCallGraph *graph, uint32_t n_symbols)
{
    g_autofree Visit *visits = g_new0(Visit, n_symbols);
    g_autofree SpArcId *next_of_caller = g_new(SpArcId, graph->arcs->len);
    SpSymbolId *leaders = g_new(SpSymbolId, n_symbols);
    for (SpSymbolId id = 0; id < n_symbols; id++) {
        visits[id].next_arc = SP_NO_INDEX;
        leaders[id] = SP_NO_SYMBOL;
    }
    for (SpArcId arc = 0; arc < graph->arcs->len; arc++) {
        Visit *caller = &visits[sp_call_graph_arc_at(graph, arc).caller];
        next_of_caller[arc] = caller->next_arc;
        caller->next_arc = arc;
    }

    Search search = {graph, next_of_caller, visits, leaders, SP_NO_SYMBOL, 0};
    for (SpSymbolId id = 0; id < n_symbols; id++) {
        if (!visits[id].order)
            search_from(&search, id);
    }
    return leaders;
}

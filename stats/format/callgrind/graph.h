/* The functions and calls of a callgrind file as it names them, and the call graph that they make.
 * There, `fib` and its recursion level `fib'2` are two functions; in the profile they are one. */
#pragma once

#include "stats/profile/profile.h"

typedef uint32_t SpCallgrindId;

typedef struct {
    const char *name;
    const char *file;
    SpSymbolId symbol; /* SP_NO_SYMBOL while it has only been called, never described */
} SpCallgrindFunction;

/* Starts zeroed. */
typedef struct {
    SpStrings names; /* of functions and files alike */
    SpIntMap index;  /* (name, file) → SpCallgrindId */
    SpCallgrindFunction *functions;
    uint32_t capacity;

    SpCallGraph *costs; /* `self`, `arcs`, `arc_calls` and `arc_total`, by SpCallgrindId */
} SpCallgrindGraph;

/* The function with these ids in `names`, added if there is none. */
SpCallgrindId sp_callgrind_function(SpCallgrindGraph *graph, uint32_t name, uint32_t file);

/* The symbol of a function that the file describes. */
SpSymbolId sp_callgrind_describe(SpCallgrindGraph *graph, SpCallgrindId id, SpSymbols *symbols);

/* Fills in the graph of `profile`, totals included. False if some totals are only upper bounds:
 * those of functions that call each other, in a file without recursion levels. */
bool sp_callgrind_build(SpCallgrindGraph *graph, SpProfile *profile);

void sp_callgrind_graph_clear(SpCallgrindGraph *graph);

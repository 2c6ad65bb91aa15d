/* Finds the functions of a call graph that call each other, directly or not. */
#pragma once

#include "stats/profile/call_graph.h"

/* For each of `n_symbols` functions, one member of its cycle that stands for all of them; a
 * function in no cycle stands for itself. The caller frees the array. */
SpSymbolId *sp_call_graph_cycles(const SpCallGraph *graph, uint32_t n_symbols);

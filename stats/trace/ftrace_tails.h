/* O3 writes a function trace as instructions commit, so each visit ends with the wait for the next
 * function's first instruction. This bounds that wait, and keeps it out of the visit's function. */
#pragma once

#include "stats/profile/costs.h"
#include "stats/profile/symbols.h"

/* Starts zeroed. */
typedef struct {
    GArray *steps;  /* from one function to the next, with what its visits cost */
    SpIntMap index; /* (function, next) → step */
} SpVisitTails;

/* A visit of `function`, of which `ticks` count, after which `next` ran. */
void sp_visit_tails_add(SpVisitTails *tails, SpSymbolId function, SpSymbolId next, uint64_t ticks);

/* Takes the time that may be another function's out of `self`, and returns it. */
SpCost sp_visit_tails_take(const SpVisitTails *tails, SpCosts *self, uint32_t n_functions);

void sp_visit_tails_clear(SpVisitTails *tails);

/* Lets formulas use a run's categories and symbols, as in `{category:copy} / insts`. */
#pragma once

#include "stats/measure/results.h"
#include "stats/sweep/sweep.h"

/* Whether a formula of the request names a measure of this family. */
bool sp_formulas_use(const SpStatsRequest *request, SpFamily family);

static inline bool sp_formulas_use_costs(const SpStatsRequest *request)
{
    return sp_formulas_use(request, SP_FAMILY_CATEGORY) ||
           sp_formulas_use(request, SP_FAMILY_SYMBOL) ||
           sp_formulas_use(request, SP_FAMILY_INSTRUCTION);
}

/* Whether one formula has both a cost and a stat among its operands. */
bool sp_formulas_mix_sources(const SpStatsRequest *request);

/* Appends an SpSavedStat to `stats` for each cost of `row` that the formulas name. */
void sp_list_cost_operands(GArray *stats, const SpStatsRequest *request, const SpResults *results,
                           const SpRow *row);

/* The same for a run whose profiles `sweep` has just read. Any thread may call it. */
GArray *sp_cost_operands_of_run(const SpSweep *sweep, const SpStatsRequest *request,
                                const SpRun *run);

/* A function that a profile lacks costs 0, so a mistyped name must be sought among all of them. */
bool sp_check_cost_operands(const SpStatsRequest *request, const SpMeasures *measures,
                            GError **error);

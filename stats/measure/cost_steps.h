/* Steps for the measures that come from profiles. */
#pragma once

#include "stats/measure/results.h"

/* Replaces each of `tables` (one may be NULL) by one in which all runs name their costs alike.
 *
 * Symbols go by name, and by file too where one run has a name twice and the runs agree on files.
 * With `across_profilers`, and runs of different metrics, they go by sp_plain_function_name().
 * With it too, categories go by each sample's own symbol unless all the profiles have stacks. */
void sp_match_costs(SpResults **tables, guint n_tables, bool across_profilers);

/* Adds each cost's share of its row's total, as a measure of its own. */
SpResults *sp_add_shares(SpResults *results);

/* A table of runs without its stats. */
SpResults *sp_only_costs(SpResults *results);

/* Weighted groups, as of SimPoints: the operands are weighted, and the formulas computed again. */
#pragma once

#include "stats/measure/stat_grid.h"
#include "stats/measure/stat_query.h"

typedef struct {
    GHashTable *by_job; /* a job's name → its weight, a double that is not negative */
    const char *unrun;  /* a job that has a weight and was not found; NULL if there is none */
} SpJobWeights;

/* Whether the rows that agree on `axes` are whole experiments: several, with weights that sum to 1.
 */
bool sp_weights_fit(const SpStatGrid *grid, const SpJobWeights *weights, uint64_t axes);

/* Collapses all axes but `keep`. Every job has a weight, and was read for weighing by `query`. */
void sp_grid_weigh(SpStatGrid *grid, const SpStatQuery *query, const SpJobWeights *weights,
                   uint64_t keep, SpNotes *notes);

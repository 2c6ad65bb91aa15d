/* Weighted groups, as of SimPoints: the operands are weighted, and the formulas computed again. */
#pragma once

#include "stats/measure/groups.h"
#include "stats/measure/stat_query.h"

typedef struct {
    GHashTable *by_job; /* a job's name → its weight, a double that is not negative */
    const char *unrun;  /* a job that has a weight and was not found; NULL if there is none */
    GHashTable *copies; /* an SpJob → how many repeats share its weight; may be NULL */
} SpJobWeights;

/* How the weights would add up, if the rows that agree on some axes were the groups. */
typedef struct {
    bool exceeds_whole; /* in some group they come to more than 1 */
    bool falls_short;   /* in some, to less */
    bool has_several;   /* some group has more than one point */
} SpWeightFit;

SpWeightFit sp_fit_weights(const SpResults *results, const SpJobWeights *weights, SpAxes axes);

/* The `copies` of jobs that differ only in `repeats`; NULL if their weights differ too. */
GHashTable *sp_count_copies(const SpResults *results, const SpJobWeights *weights, SpAxes repeats);

/* Collapses all axes but `keep`. Every job has a weight, and was read for weighing by `query`.
 * A group whose weights cover less than the whole is partial. */
SpResults *sp_weigh(SpResults *results, const SpStatQuery *query, const SpJobWeights *weights,
                    SpAxes keep, SpNotes *notes);

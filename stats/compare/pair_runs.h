/* Which of a pair's runs can be trusted, and whether they can be compared with each other. */
#pragma once

#include "stats/compare/comparison.h"

typedef struct {
    GPtrArray *sound[SP_SIDES]; /* of borrowed SpMeasuredRun */
    char *problem;              /* why nothing can be concluded, or NULL */
    char *doubt;                /* why the sides may not be alike; a gate makes it the problem */
} SpPairRuns;

/* For measures of this kind. A comparison leaves damaged repeats out, and a gate refuses them. */
SpPairRuns sp_pair_runs(const SpComparison *comparison, const SpPair *pair, SpMeasureKind kind);
void sp_pair_runs_clear(SpPairRuns *runs);

static inline const SpMeasuredRun *sp_pair_run(const SpPairRuns *runs, SpSide side, guint index)
{
    return runs->sound[side]->pdata[index];
}

/* What is wrong with any of the pair's runs, whatever was read of them, or NULL.
 * The caller frees it. */
char *sp_pair_damage(const SpComparison *comparison, const SpPair *pair);

/* Sets `metrics` to two that measure different things and returns true, if the profiles have any.
 */
bool sp_pair_runs_find_unlike(const SpPairRuns *runs, const SpMetric *metrics[2]);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpPairRuns, sp_pair_runs_clear)

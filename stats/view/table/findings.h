/* The changes of all pairs, ranked and averaged for people. The caller frees each array. */
#pragma once

#include "stats/compare/comparison.h"

#define SP_ALL_VERDICTS ((1U << SP_VERDICTS) - 1)

/* A change, and the pair that it belongs to. */
typedef struct {
    const SpPair *pair;
    const SpChange *change;
} SpFinding;

/* An array of SpFinding, by sp_change_rank(). `verdicts` has a bit for each verdict that is wanted.
 * Only the first `most` are kept, unless that is 0. */
GArray *sp_rank_findings(const SpComparison *comparison, unsigned verdicts, size_t most);

/* The same, but with one finding for each measure: the first, among the changes that are `wanted`.
 */
GArray *sp_leading_findings(const SpComparison *comparison, bool (*wanted)(const SpChange *change),
                            size_t most);

bool sp_is_same_measure(const SpChange *a, const SpChange *b);

/* The geometric mean of new / base, over the pairs in which both are above 0. */
typedef struct {
    const SpChange *measure; /* one of its changes */
    guint n_pairs;
    double percent;             /* as a change; NaN if there are no such pairs */
    size_t counts[SP_VERDICTS]; /* over all pairs */
} SpGeomean;

/* An array of SpGeomean, for each measure among `findings`, in their order. */
GArray *sp_geomeans(const SpComparison *comparison, const GArray *findings);

/* The changes of all pairs, ranked for people. The caller frees each array. */
#pragma once

#include "stats/compare/comparison.h"

#define SP_ALL_VERDICTS ((1U << SP_VERDICTS) - 1)

/* An array of SpFinding, by sp_change_rank(). `verdicts` has a bit for each verdict that is wanted.
 * Only the first `most` are kept, unless that is 0. */
GArray *sp_rank_findings(const SpComparison *comparison, unsigned verdicts, size_t most);

/* The same, but with one finding for each measure: the first, among the changes that are `wanted`.
 */
GArray *sp_leading_findings(const SpComparison *comparison, bool (*wanted)(const SpChange *change),
                            size_t most);

static inline bool sp_is_same_measure(const SpChange *a, const SpChange *b)
{
    return a->column == b->column;
}

/* The first finding of each measure. */
GArray *sp_distinct_measures(const GArray *findings);

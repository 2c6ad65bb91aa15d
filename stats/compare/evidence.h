/* Whether the runs of a pair can be trusted, and whether they can be compared with each other. */
#pragma once

#include "stats/compare/comparison.h"

/* Of the values from one source. The texts belong to the comparison's measures. */
typedef struct {
    const char *problem; /* why nothing can be concluded, or NULL */
    const char *doubt;   /* why the sides may not be alike; a gate makes it the problem */
    /* The metric of the first profile, and the first that is unlike it. Either may be NULL. */
    const SpMetric *metric;
    const SpMetric *unlike_metric;
    bool has_empty_profile;
} SpEvidence;

/* A comparison leaves damaged repeats out, and a gate refuses them. */
SpEvidence sp_weigh_evidence(const SpComparison *comparison, const SpPair *pair, SpSource source);

/* What is wrong with any of the pair's runs, whatever was read of them, or NULL. */
const char *sp_pair_damage(const SpComparison *comparison, const SpPair *pair);

/* Before the rows are grouped: marks those of the pairs that can't be compared as missing, so that
 * the groups of both sides are over the same experiments. */
void sp_set_aside_unsound_pairs(const SpComparison *comparison);

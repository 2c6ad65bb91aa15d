/* Decides which runs are compared with which. The repeats of an experiment stay together, and an
 * experiment without a partner is a pair with one empty side. */
#pragma once

#include "stats/compare/comparison.h"

/* Pairs the comparison's jobs with those of `base` by their names, less any axis of repeats. One
 * experiment on each side always pairs. `base` is borrowed, and may be NULL. */
void sp_pair_by_name(SpComparison *comparison, const SpJobSet *base);

/* Pairs each of the comparison's jobs with the one that has `baseline`, "AXIS=VALUE", and agrees
 * with it on the axes in `match`, "AXIS,AXIS". If that is NULL, on all other axes from its name. */
bool sp_pair_along_axis(SpComparison *comparison, const char *baseline, const char *match,
                        GError **error);

/* Why a pair differs: the functions and categories whose costs moved, and the parameters that did.
 */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/profile/rules.h"

/* From whatever profiles and settings both sides have. `changes` are the judged ones of the pair.
 * Costs are compared as shares if `share` is set, or if their units differ. */
SpCauses *sp_find_causes(const SpComparison *comparison, const SpPair *pair, const GArray *changes,
                         const SpRules *rules, bool share);

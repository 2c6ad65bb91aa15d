/* The stats of a CPU that never ran are 0 whatever happened, as after a restored checkpoint or
 * under KVM. A limit that holds only such values has checked nothing. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/measure/stat_query.h"

bool sp_is_ipc(const char *name);

/* Why a change of a stat says nothing for that reason; else NULL. The measures keep the text.
 * `query` has the formula, if it is one. */
const char *sp_why_idle(const SpComparison *comparison, const SpPair *pair, const SpChange *change,
                        const SpStatQuery *query);

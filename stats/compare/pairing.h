/* Decides which row is compared with which. A row without a partner is a pair with one side. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/measure/normalize.h"

/* Pairs the rows of the two sides by name. With `lone_rows_pair`, one row on each side pairs
 * whatever their names. */
void sp_pair_by_name(SpComparison *comparison, bool lone_rows_pair);

/* Pairs each row of a comparison inside one sweep with its baseline. */
bool sp_pair_with_baselines(SpComparison *comparison, const SpBaselineRule *rule, GError **error);

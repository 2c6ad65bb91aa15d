/* Steps that get a table ready for a figure. */
#pragma once

#include "stats/measure/normalize.h"

/* The column of this name. The error is about `flag`. */
bool sp_find_column(const SpResults *results, const char *flag, const char *name, guint *column,
                    GError **error);

/* The rows by their values in `column`. Ties keep their order, and rows without a value go last.
 * So do the baselines of `rule`, if there are several. */
SpResults *sp_sort_rows(SpResults *results, guint column, bool falling, const SpBaselineRule *rule);

/* Each value as a percentage of its stack: of all `columns` (of guint) in the rows that agree on
 * `axes`. Only those columns are kept. */
SpResults *sp_shares_of_stacks(SpResults *results, const GArray *columns, SpAxes axes,
                               SpNotes *notes);

/* The same for a stack in each row, but over the total of its baseline's, which counts as 1 or,
 * with `as_percent`, as 100%. Unlike ratios part by part, these add up. */
SpResults *sp_normalize_stacks(SpResults *results, const GArray *columns,
                               const SpBaselineRule *rule, bool as_percent, SpNotes *notes,
                               GError **error);

/* What accounts for the differences, as tables. The caller frees each result. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/view/table/table.h"

/* For people: an array that owns a titled SpTable for each of functions, categories and parameters,
 * if any of those differ, with at most `most` rows each (0 for all). The pair has `causes`. */
GPtrArray *sp_cause_tables(const SpPair *pair, size_t most);

/* One sentence on the function that did most to move the profile's total; NULL if that stayed, or
 * if shares are compared. */
char *sp_describe_causes(const SpCauses *causes);

/* For programs: job, kind, name, unit, base, new, delta, for every pair that has causes. */
SpTable *sp_all_causes_table(const SpComparison *comparison);

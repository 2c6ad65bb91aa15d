/* What accounts for the differences, as tables. The caller frees each result. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/view/table/table.h"

/* For people: an array that owns a titled SpTable for each of time, functions, categories and
 * parameters, if any of those differ, with at most `most` rows each (0 for all). The pair has
 * `causes`. */
GPtrArray *sp_cause_tables(const SpPair *pair, size_t most);

/* The same for a pair whose time changed, with only a few rows. It leaves out the categories, and
 * the parameters if the table of time shows them all. */
GPtrArray *sp_brief_cause_tables(const SpPair *pair);

/* The pair that changed most, if it has an account of a change in its time and doesn't stand
 * out for a category; else NULL. */
const SpPair *sp_pair_with_account(const SpComparison *comparison);

/* One sentence on how a pair's time changed, and why; NULL if it didn't, or if it has no account.
 */
char *sp_describe_pair_time(const SpComparison *comparison, const SpPair *pair);

/* One sentence on the function that did most to move the profile's total; NULL if that stayed, or
 * if shares are compared. */
char *sp_describe_causes(const SpCauses *causes);

/* For programs: job, kind, name, unit, base, new, delta, for every pair that has causes. */
SpTable *sp_all_causes_table(const SpComparison *comparison);

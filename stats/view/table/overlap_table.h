/* How far two profiles agree on where the cost goes: one figure for a model against hardware. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/view/table/table.h"

/* A row for each pair, from the shares of all of its symbols; NULL if no pair has any.
 * The overlap is the sum of each function's smaller share. The caller frees it. */
SpTable *sp_overlap_table(const SpComparison *comparison);

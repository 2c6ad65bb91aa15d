/* A comparison as tables. The caller frees each. */
#pragma once

#include "stats/view/table/change_text.h"
#include "stats/view/table/findings.h"

/* For programs: the fixed columns, for `count` findings. */
SpTable *sp_comparison_table(const SpComparison *comparison, const SpFinding *findings,
                             size_t count);

/* For people: these findings, with only the columns that say something. */
SpTable *sp_findings_table(const SpComparison *comparison, const GArray *findings);

/* The same for sp_leading_findings(), with each measure's geometric mean if there are several jobs.
 */
SpTable *sp_digest_table(const SpComparison *comparison, const GArray *findings);

/* The geometric mean of new / base for each measure among `findings`; NULL if none is over two jobs
 * or more. */
SpTable *sp_geomean_table(const SpComparison *comparison, const GArray *findings);

/* stats --explain: the real stats behind each column. */
#pragma once

#include "stats/sweep/stats_request.h"
#include "stats/view/table/table.h"

/* A row for each column and each set of stats that it came from. `runs` (of SpRun) were read for
 * `request`, with `explain` set. */
SpTable *sp_explain_stats(const SpStatsRequest *request, const GPtrArray *runs);

/* The tables of a timing log. A `limit` of 0 shows every row. */
#pragma once

#include "stats/profile/timing_log.h"
#include "stats/view/table/table.h"

/* Count, total, mean and longest time for each name. */
SpTable *sp_timing_names_table(const SpTimingSummary *summary, size_t limit);

/* The single entries that reach the quantile, and where each is in the logs. */
SpTable *sp_timing_entries_table(const SpTimingSummary *summary, size_t limit);

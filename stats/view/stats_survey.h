/* stats --list and --varying: tables with a row for each stat. */
#pragma once

#include "stats/study/study.h"
#include "stats/view/table/table.h"

/* Each reads the runs of `study` for itself, and keeps `limit` rows, or all for 0. */

/* The stats that match `search` if it is a glob, or else hold it, in any case. */
SpTable *sp_list_stats(const SpStudy *study, uint64_t limit, const char *search, GError **error);

/* The stats that differ across the runs: first those that all have, by their variation. */
SpTable *sp_list_varying_stats(const SpStudy *study, uint64_t limit, GError **error);

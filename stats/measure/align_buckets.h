/* Ruby numbers a histogram's buckets, and widens them as it needs to, so one number means another
 * range in each run and dump. */
#pragma once

#include "stats/measure/results.h"
#include "stats/measure/stat_query.h"
#include "util/notes.h"

/* Gives each such histogram the widest buckets that it has in any row of these tables of runs,
 * which share their measures, and computes the formulas over them again. A table may be NULL. */
void sp_align_buckets(SpResults *const *tables, size_t count, const SpStatQuery *query,
                      SpNotes *notes);

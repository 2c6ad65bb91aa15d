/* From the runs of a sweep to a grid with a row for each job, or for each of its dumps. */
#pragma once

#include "stats/measure/stat_grid.h"
#include "stats/sweep/stats_request.h"

/* `runs` (of SpRun) were read for `request`; the grid borrows from both. Default columns that no
 * run has are left out. */
SpStatGrid *sp_grid_of_runs(const SpStatsRequest *request, const SpJobSet *jobs,
                            const GPtrArray *runs);

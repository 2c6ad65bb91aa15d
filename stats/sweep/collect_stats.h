/* The statistics half of reading one run: file → chosen dumps → rows. */
#pragma once

#include "stats/sweep/run.h"
#include "stats/sweep/stats_request.h"
#include "stats/sweep/worker.h"

/* Fills in `run->stat_rows`, `n_dumps` and `stats_status`. A failure becomes a note on the run. */
void sp_collect_stats(SpRun *run, const SpStatsRequest *request, const SpJobSet *jobs,
                      SpWorker *worker);

/* The runs with the fewest and the most dumps. Starts zeroed. */
typedef struct {
    const SpJob *fewest;
    size_t n_fewest;
    const SpJob *most;
    size_t n_most;

    /* Of the runs whose last dump is used though it covers only a percentage of them. */
    size_t n_shares;
    double least_share;
    double most_share;
} SpDumpTally;

void sp_dump_tally_add(SpDumpTally *tally, const SpRun *run);

/* Warns if the numbers differ, as the same --dump may then be another part of each run, and says
 * how much the last dumps cover. */
void sp_dump_tally_report(const SpDumpTally *tally);

/* Whether the run's rows may be kept with so many columns, and cells in all. `error` isn't NULL. */
bool sp_stat_rows_within_limits(const SpRun *run, size_t n_columns, size_t n_cells, GError **error);

/* A run's stats from other places than its own file: --also, --extract and --join. They are of the
 * run as a whole, so each of its dumps has the same. */
#pragma once

#include "jobs/job.h"
#include "stats/format/stat_formats.h"

typedef struct SpExtraStats SpExtraStats;

/* NULL if the job has no such sources. A file that is missing or bad is damage in `notes`. */
SpExtraStats *sp_extra_stats_read(const SpJob *job, const SpJobSet *jobs, SpStatFiles *files,
                                  SpNotes *notes);
void sp_extra_stats_free(SpExtraStats *extras);

/* Whether a file of the run itself gave any. */
bool sp_extra_stats_has_files(const SpExtraStats *extras);

/* Appends them to `dump`, which came from `path`. It fails if two sources give one name. */
bool sp_extra_stats_append(const SpExtraStats *extras, SpDump *dump, const char *path,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpExtraStats, sp_extra_stats_free)

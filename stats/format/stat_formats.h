/* The table of sources of statistics, each known by its content. */
#pragma once

#include "stats/format/stat_sink.h"
#include "stats/format/stats_txt/reader.h"

/* What one thread keeps from file to file. */
typedef struct SpStatFiles SpStatFiles;

SpStatFiles *sp_stat_files_new(SpStatCatalog *catalog, const SpStatsReadOptions *options);
void sp_stat_files_free(SpStatFiles *files);

SpStatSink *sp_stat_files_sink(SpStatFiles *files);

/* Reads a run's own statistics, in any format, as sp_stats_read() does stats.txt. A file that is
 * something else is an error that says what it is. */
bool sp_stat_files_read(SpStatFiles *files, const char *path, SpDumpFunc each, void *data,
                        SpNotes *notes, GError **error);

/* Adds the stats of a further file to `dump`, under `prefix` unless its format has its own. Of
 * several dumps, that is the last. */
bool sp_stat_files_add(SpStatFiles *files, const char *path, const char *prefix, SpDump *dump,
                       GError **error);

/* Whether a file starts like statistics, and not like a profile. */
bool sp_file_is_statistics(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStatFiles, sp_stat_files_free)

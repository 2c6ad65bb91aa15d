/* Reads gem5's stats.txt, of any version since 2006, as a series of dumps. */
#pragma once

#include "stats/format/stats_txt/parser.h"
#include "util/input.h"

typedef struct {
    unsigned threads;
    bool portable;        /* no vector code: what tests compare that with */
    SpProgress *progress; /* may be NULL */
    size_t part_size; /* how much of a large file one thread takes at a time; 0 is the default */
} SpStatsReadOptions;

/* Learns the order of names as it goes, so keep one for many files. One file at a time. */
typedef struct SpStatsReader SpStatsReader;

SpStatsReader *sp_stats_reader_new(SpStatCatalog *catalog, const SpStatsReadOptions *options);
void sp_stats_reader_free(SpStatsReader *reader);

/* Calls `each` for every dump, in order and one call at a time. Compressed data that is cut short
 * is damage in `notes`. A file without dumps is no error. */
bool sp_stats_read(SpStatsReader *reader, const char *path, SpDumpFunc each, void *data,
                   SpNotes *notes, GError **error);

/* The same from an input that may have been peeked at. */
bool sp_stats_read_input(SpStatsReader *reader, SpInput *input, SpDumpFunc each, void *data,
                         SpNotes *notes, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStatsReader, sp_stats_reader_free)

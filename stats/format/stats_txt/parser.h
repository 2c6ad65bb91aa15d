/* Turns blocks of stats.txt into dumps.
 *
 * Dumps list the same names in the same order, run after run. So the parser remembers which name
 * followed which, and a line that nobody wants costs one comparison and the search for its end. */
#pragma once

#include "stats/measure/stat_dump.h"

/* What one file may hold. docs/limits.md lists these. */
#define SP_MAX_STAT_NAMES 1000000
#define SP_MAX_STAT_TEXT_MIB 128   /* of distinct names and comments */
#define SP_MAX_STAT_REPEATS 1000   /* lines with one name in a dump */
#define SP_MAX_STAT_ELEMENTS 65536 /* on one line */
#define SP_MAX_DUMPS 1000000

/* Takes `dump`. */
typedef void (*SpDumpFunc)(SpDump *dump, void *data);

/* For one thread, and worth keeping from file to file. */
typedef struct SpStatsParser SpStatsParser;

/* `portable` turns the vector code off. */
SpStatsParser *sp_stats_parser_new(SpStatCatalog *catalog, bool portable);
void sp_stats_parser_free(SpStatsParser *parser);

/* Starts on a file, or on a later part of one, of which it skips all before the first Begin line.
 * Lines count from here. */
void sp_stats_parser_start(SpStatsParser *parser, bool is_later_part, SpDumpFunc each, void *data);

/* `block` is whole lines; only the last of a file may lack its line end. False past a limit. */
bool sp_stats_parser_feed(SpStatsParser *parser, SpSpan block);

/* The same, but only as far as the next Begin line. Returns whether that is yet to come. */
bool sp_stats_parser_feed_rest_of_dump(SpStatsParser *parser, SpSpan block);

uint64_t sp_stats_parser_line_count(const SpStatsParser *parser);

/* Hands over a dump that is still open, as incomplete. Returns what passed a limit, on the last
 * line that was counted, or NULL. */
const char *sp_stats_parser_finish(SpStatsParser *parser);

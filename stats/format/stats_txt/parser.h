/* Turns blocks of stats.txt into dumps.
 *
 * Dumps list the same names in the same order, run after run. So the parser remembers which name
 * followed which, and a line that nobody wants costs one comparison and the search for its end. */
#pragma once

#include "stats/measure/stat_dump.h"

/* Takes `dump`. */
typedef void (*SpDumpFunc)(SpDump *dump, void *data);

/* For one thread, and worth keeping from file to file. */
typedef struct SpStatsParser SpStatsParser;

/* `portable` turns the vector code off. */
SpStatsParser *sp_stats_parser_new(SpStatCatalog *catalog, bool portable);
void sp_stats_parser_free(SpStatsParser *parser);

/* Starts on a file, or on a part of one. Lines count from here. */
void sp_stats_parser_start(SpStatsParser *parser, SpDumpFunc each, void *data);

/* `block` is whole lines; only the last of a file may lack its line end. */
void sp_stats_parser_feed(SpStatsParser *parser, SpSpan block);

/* The same, but only as far as the end of the open dump. Returns whether that is still open. */
bool sp_stats_parser_feed_rest_of_dump(SpStatsParser *parser, SpSpan block);

uint64_t sp_stats_parser_line_count(const SpStatsParser *parser);

/* Hands over a dump that is still open, as incomplete. */
void sp_stats_parser_finish(SpStatsParser *parser);

/* Adds up the samples of `perf script` text. Each thread has a tally of its own. */
#pragma once

#include "stats/format/perf/layout.h"
#include "stats/format/split.h"

/* A tally is one tree, so that tallies merge like any profiles. Its first levels are no frames: */
enum {
    SP_PERF_EVENT_DEPTH = 1,
    SP_PERF_TASK_DEPTH, /* the id to split by */
    SP_PERF_COMMAND_DEPTH,
};
/* Under a sample's innermost frame may come its source line: the only symbols with a line. */

/* Stands for a field that the file lacks, at any of those levels. */
#define SP_PERF_ABSENT "\t"

/* The tally's metrics. */
enum {
    SP_PERF_WEIGHT, /* periods, with 1 for a sample that has none */
    SP_PERF_SAMPLES,
    SP_PERF_PERIODS, /* samples that had a period; kept at the event's node */
};

#define SP_PERF_MAX_PROBLEMS 10

typedef struct {
    uint64_t chunk;
    uint64_t line; /* in the chunk, from 1 */
    SpNoteLevel level;
    char *text;
} SpPerfProblem;

typedef struct {
    SpProfile *profile;
    GArray *problems; /* the first SP_PERF_MAX_PROBLEMS of them, as SpPerfProblem */
    uint64_t n_problems;
    uint64_t first_chunk;    /* that had a sample */
    const char *first_event; /* NULL if there was no sample */
    bool is_broken;          /* some problem is more than a gap */
    bool has_chains;
    bool has_lone_ids; /* a thread's id stood in for its process's */
} SpPerfTally;

typedef struct SpPerfParser SpPerfParser;

/* Both borrow. The parser starts `tally`, which outlasts it. */
SpPerfParser *sp_perf_parser_new(SpPerfTally *tally, const SpPerfLayout *layout, SpSplit split);
void sp_perf_parser_free(SpPerfParser *parser);

/* Adds whole samples, and returns the number of lines. Chunks must come in rising order, each
 * followed by SP_INPUT_PADDING readable bytes. */
uint64_t sp_perf_parse_chunk(SpPerfParser *parser, uint64_t chunk, SpSpan text);

void sp_perf_tally_clear(SpPerfTally *tally);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpPerfParser, sp_perf_parser_free)

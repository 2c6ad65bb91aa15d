/* The lines of gem5's O3PipeView. Each operation has seven, of which three matter here:
 *
 *     O3PipeView:fetch:TICK:0xPC:MICRO_PC:SEQUENCE:disassembly
 *     O3PipeView:dispatch:TICK
 *     O3PipeView:retire:TICK[:store:TICK] */
#pragma once

#include "stats/trace/line.h"

#define SP_PIPE_VIEW "O3PipeView:"

/* Borrows from the line. */
typedef struct {
    SpLineKind kind;
    uint64_t tick; /* 0 if the operation never got that far */

    /* Of a fetch. */
    uint64_t sequence;
    SpSpan place; /* 0xPC:MICRO_PC */
    SpSpan disassembly;
} SpPipeLine;

/* False, at a glance, for most lines that start with SP_PIPE_VIEW and don't matter. `line` must be
 * followed by three readable bytes. */
static inline bool sp_pipe_line_may_matter(const char *line)
{
    const char *stage = line + strlen(SP_PIPE_VIEW);
    return stage[2] == 't' || stage[1] == 'i' ||
           stage[0] == ' '; /* fetch, retire; dispatch; FmtFlag */
}

/* False for other output, and for the other stages. */
bool sp_pipe_line_parse(SpSpan text, SpPipeLine *line);

/* What an Exec line would have said of the operation that was fetched. False if it is damaged. */
bool sp_pipe_line_describe(const SpPipeLine *fetch, SpExecLine *line);

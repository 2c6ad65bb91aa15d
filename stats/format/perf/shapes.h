/* Parses headers by likeness. Most differ from an earlier one only in their digits, so
 * their fields lie in the same columns. */
#pragma once

#include "stats/format/perf/line.h"

#define SP_PERF_SHAPE_WORDS 16
#define SP_PERF_SHAPES 256

typedef struct {
    uint8_t start;
    uint8_t length;
} SpPerfColumns;

/* A header with a time, up to the space after its event, with every digit made 0. */
typedef struct {
    uint64_t words[SP_PERF_SHAPE_WORDS];
    size_t length;
    SpPerfColumns command;
    SpPerfColumns pid;
    SpPerfColumns tid;
    SpPerfColumns period;
    SpPerfColumns event;
    bool ends_with_location; /* and has no payload or data address before it */
} SpPerfShape;

/* Starts zeroed. */
typedef struct {
    SpPerfShape shapes[SP_PERF_SHAPES];
    size_t length; /* of the latest */
} SpPerfShapes;

/* `header` is what sp_perf_parse_header() made of `line`. */
void sp_perf_shapes_learn(SpPerfShapes *shapes, SpSpan line, const SpPerfHeader *header);

/* Fills `header`, whose location is somewhere in `tail`. It is given only if it is likely to be
 * all of that, and is then unchecked. */
bool sp_perf_shapes_match(const SpPerfShapes *shapes, SpSpan line, SpPerfHeader *header,
                          SpSpan *tail);

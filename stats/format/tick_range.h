/* The part of a gem5 trace that is wanted. */
#pragma once

#include "stats/format/format.h"

typedef struct {
    uint64_t from; /* inclusive */
    uint64_t to;   /* exclusive */
    bool is_given;
} SpTickRange;

static inline SpTickRange sp_tick_range(const SpReadOptions *options)
{
    return (SpTickRange){
        .from = options->from_tick.given ? options->from_tick.value : 0,
        .to = options->to_tick.given ? options->to_tick.value : UINT64_MAX,
        .is_given = options->from_tick.given || options->to_tick.given,
    };
}

static inline bool sp_tick_range_holds(SpTickRange range, uint64_t tick)
{
    return !range.is_given || (tick >= range.from && tick < range.to);
}

/* How much of an interval is inside, so that adjacent ranges add up to the whole. */
static inline uint64_t sp_tick_range_overlap(SpTickRange range, uint64_t start, uint64_t end)
{
    start = MAX(start, range.from);
    end = MIN(end, range.to);
    return end > start ? end - start : 0;
}

/* For a range that held nothing. */
static inline bool sp_tick_range_fail(const char *path, uint64_t first, uint64_t last,
                                      GError **error)
{
    return sp_fail_at(error, path, 0,
                      "nothing ran in that range of ticks; the trace goes from %" G_GUINT64_FORMAT
                      " to %" G_GUINT64_FORMAT,
                      first, last);
}

/* What the start of a `perf script` file shows about the rest, and where it can be cut. */
#pragma once

#include "stats/format/format.h"

typedef enum {
    SP_PERF_NO_HEADERS,    /* only call chains, as with -F ip,sym */
    SP_PERF_LOOSE_HEADERS, /* such as a command alone, known only by the frames that follow */
    SP_PERF_CERTAIN_HEADERS,
} SpPerfHeaders;

typedef struct {
    SpPerfHeaders headers;
    bool one_line_samples;
    bool has_chains;
    bool has_modules; /* most frames of call chains end in one */
    SpMatch match;    /* whether this is `perf script` at all */
} SpPerfLayout;

SpPerfLayout sp_perf_layout(SpSpan head);

/* The length of a start of `text` that holds only whole samples, as long as is easily found;
 * perhaps 0. */
size_t sp_perf_whole_samples(const SpPerfLayout *layout, SpSpan text);

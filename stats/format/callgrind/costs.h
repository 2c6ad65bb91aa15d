/* The cost lines of a callgrind file: positions, which may be relative, and then costs. */
#pragma once

#include "stats/format/callgrind/header.h"

/* The last cost line. Starts zeroed. */
typedef struct {
    uint64_t positions[SP_CALLGRIND_MAX_POSITIONS];
    SpCost costs[SP_MAX_METRICS]; /* by event */
    unsigned count;               /* of costs on this line; the other events cost nothing */

    /* What the format doesn't allow, but some line so far has had. */
    bool has_relative_costs;
    uint64_t first_negative_line;
} SpCallgrindCosts;

/* Moves `last` on to the trimmed `line`. */
bool sp_callgrind_parse_costs(SpCallgrindCosts *last, const SpCallgrindHeader *header, SpSpan line,
                              GError **error);

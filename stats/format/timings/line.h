/* Finds `name: 12.3ms` in a line of a log, among time stamps, tags and other text. */
#pragma once

#include "stats/profile/timing_log.h"

typedef struct {
    SpSpan name;
    SpSpan value; /* as written, with its unit */
    bool is_valid;
    SpCost time; /* if it is valid */
} SpTimingMatch;

/* Finds the next entry, and moves `rest` past it; false if there is none. */
bool sp_take_timing(SpSpan *rest, SpTimingMatch *match);

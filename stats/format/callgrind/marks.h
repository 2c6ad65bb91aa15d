/* What our callgrind writer puts in a file's header for our reader, as the format has no place for
 * it. Other tools show these lines as descriptions. */
#pragma once

#define SP_CALLGRIND_CREATOR "stats-profile"

/* After "desc: ". The format needs a count on every call, so a sampled profile gets 1. */
#define SP_CALLGRIND_NO_CALLS "Calls: not counted; each count of 1 is a placeholder"

/* An `event:` line reads "EVENT : METRIC (UNIT)", or "EVENT : METRIC (1e-9 UNIT)" where the metric
 * has decimals. */
#define SP_CALLGRIND_SCALE_PREFIX "1e-"

/* A file name that isn't known. */
#define SP_CALLGRIND_NO_FILE "???"

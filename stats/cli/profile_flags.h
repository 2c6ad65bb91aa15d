/* The flags that choose and read profile data. A command takes the tables that mean something to
 * it; all of them fill in one SpProfileFlags. */
#pragma once

#include "stats/cli/run_flags.h"
#include "stats/sweep/profile_choice.h"

#define SP_PROFILE_FLAGS_TITLE "Reading profiles"
#define SP_FILTER_FLAGS_TITLE "Narrowing profiles"

extern const SpFlag sp_file_flags[];   /* -f */
extern const SpFlag sp_source_flags[]; /* --from, -C, --system, --metric, --split, --no-demangle */
extern const SpFlag sp_merge_flags[];  /* --merge-cpus */
extern const SpFlag sp_trace_flags[];  /* --binary, --from-tick, --to-tick, --roi */
extern const SpFlag sp_filter_flags[]; /* -p, --rules, -i, --focus, --ignore, --hide */

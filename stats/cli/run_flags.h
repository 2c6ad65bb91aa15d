/* The flags that choose runs, which every command over a sweep has. */
#pragma once

#include "stats/cli/flags.h"
#include "stats/sweep/run_choice.h"

#define SP_RUN_FLAGS_TITLE "Choosing runs"

extern const SpFlag sp_run_flags[];

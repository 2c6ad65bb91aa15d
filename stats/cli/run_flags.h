/* The flags that choose runs, which every command over a sweep has. */
#pragma once

#include "stats/cli/flag_rules.h"
#include "stats/sweep/run_choice.h"

#define SP_RUN_FLAGS_TITLE "Choosing runs"

extern const SpFlag sp_run_flags[];

/* What a command does with the runs that it chooses. */
typedef struct {
    bool reads_stats;
    bool uses_axes; /* beyond --where */
    bool uses_repeats;
} SpRunUse;

/* Refuses those of these flags that can then have no effect. */
bool sp_check_run_flags(const SpGivenFlags *given, const SpRunFlags *flags, SpRunUse use,
                        GError **error);

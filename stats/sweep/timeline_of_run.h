/* Writes the timeline of one run while its trace is read. */
#pragma once

#include "stats/format/chrome/writer.h"
#include <stdio.h>

#include "stats/sweep/profile_choice.h"

/* As a Chrome trace. Calls shorter than `min_ticks` are left in their callers. */
bool sp_write_timeline(const SpRunFlags *runs, const SpProfileFlags *source, const SpJobSet *jobs,
                       uint64_t min_ticks, SpChromeClock clock, FILE *stream, GError **error);

/* One profile from all the chosen CPUs of all the chosen runs, for commands that show a sum. */
#pragma once

#include "stats/sweep/profile_choice.h"

/* Fails if any input gave nothing, as a sum without it would pass for the whole. Whatever else the
 * sum can't keep is a warning. `*metric` is the one that the flags choose. */
SpProfile *sp_read_merged_profile(const SpRunFlags *runs, const SpProfileFlags *source,
                                  const SpJobSet *jobs, SpMetricId *metric, GError **error);

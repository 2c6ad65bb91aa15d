/* Sums a timing log by name, and finds its slowest entries. */
#pragma once

#include "stats/profile/timing_log.h"

/* The log has at least one entry, and `quantile` is from 0 to 1. It is interpolated linearly
 * between the two nearest entries, as NumPy does by default. */
SpTimingSummary sp_summarize_timings(const SpTimingLog *log, double quantile, bool only_slow);

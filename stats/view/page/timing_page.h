/* A timing log as one HTML page of five charts. */
#pragma once

#include "stats/profile/timing_log.h"
#include "util/notes.h"

/* Each bar chart shows its `most_bars` largest, or all for 0. The page repeats the `warnings` of
 * reading the log. */
bool sp_save_timing_page(const SpTimingSummary *summary, size_t most_bars, const SpNotes *warnings,
                         const char *path, GError **error);

/* Makes profiles from the sum of the tallies, in an order that doesn't depend on which thread
 * read what. */
#pragma once

#include "stats/format/perf/tally.h"

/* Adds the profiles to `reading`. Each event is a metric, with `first_event` the main one. */
bool sp_perf_assemble(const SpProfile *tally, const char *first_event, SpSplit split,
                      SpReading *reading, GError **error);

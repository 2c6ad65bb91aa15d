/* Differences and sums of dumps that were read with a query's tags.
 *
 * Counts are added or subtracted, and histograms by range. The mean of a distribution is worked
 * out again, and constants stay. Other ratios and levels keep their lines but lose their values,
 * and so does a count that falls without a reset, as it must be a level. */
#pragma once

#include "stats/measure/stat_dump.h"

/* The stretch of simulated time that a dump covers. Both are absent if it has no such stats. */
typedef struct {
    SpValue start; /* the tick of the last reset */
    SpValue end;
} SpDumpSpan;

SpDumpSpan sp_dump_span(const SpDump *dump);

/* Whether the statistics were reset after `previous` was dumped. */
bool sp_dump_follows_reset(const SpDump *dump, const SpDump *previous);

/* Whether simInsts counts from the start of the run although the other stats were reset, as it
 * does until v24.0. */
bool sp_dump_has_unreset_insts(const SpDump *dump);

/* What happened after `previous`, which is NULL for the first dump. The dump after a reset is its
 * own difference. */
SpDump *sp_dump_difference(const SpDump *dump, const SpDump *previous, SpStatCatalog *catalog);

/* Two such differences as one. `earlier` may be NULL. */
SpDump *sp_dump_sum(const SpDump *later, const SpDump *earlier, SpStatCatalog *catalog);

/* Dumps that are added up into one region, and are samples of what it measures. */
#pragma once

#include "stats/measure/stat_evaluate.h"

/* Starts zeroed. */
typedef struct {
    SpDump *sum;
    GPtrArray *samples; /* for each dump, the values of the query's terms */
    SpNature *natures;  /* of those terms */
} SpDumpRegion;

/* Adds the evaluation's dump, which is a difference. */
bool sp_dump_region_add(SpDumpRegion *region, SpEvaluation evaluation, SpStatCatalog *catalog,
                        GError **error);

/* Fills in the `margins` of the row that came from the sum. */
void sp_dump_region_add_margins(const SpDumpRegion *region, const SpStatQuery *query,
                                SpStatRow *row);

void sp_dump_region_clear(SpDumpRegion *region);

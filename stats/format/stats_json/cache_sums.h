/* gem5 leaves its formulas out of the JSON. Those of the caches are sums of what it does write, and
 * the ready formulas need them, so they are worked out again. */
#pragma once

#include "stats/format/stat_sink.h"
#include "util/json_value.h"

typedef struct SpCacheSums SpCacheSums;

SpCacheSums *sp_cache_sums_new(void);
void sp_cache_sums_free(SpCacheSums *sums);

/* Counts the statistic `name` if it is a cache's hits or misses. */
void sp_cache_sums_add(SpCacheSums *sums, const char *name, const SpJson *stat);

/* Adds demandMisses, overallMissRate and the like to the sink, whose name must be empty. */
void sp_cache_sums_put(const SpCacheSums *sums, SpStatSink *sink);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpCacheSums, sp_cache_sums_free)

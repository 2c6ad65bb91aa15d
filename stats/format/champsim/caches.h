/* Names ChampSim's caches, and adds up each over the CPUs that used it. */
#pragma once

#include "stats/format/champsim/region.h"

/* Whether any stat of the cache is wanted. A shared one counts as wanted. */
bool sp_champsim_wants_cache(SpStatSink *sink, const SpChampSimCache *cache);

/* It renames and sorts the region's caches. */
void sp_champsim_put_caches(SpRegion *region, SpStatSink *sink);

/* Names ChampSim's caches, and adds up each over the CPUs that used it. */
#pragma once

#include "stats/format/champsim/region.h"

/* It renames and sorts the region's caches. */
void sp_champsim_put_caches(SpRegion *region, SpStatSink *sink);

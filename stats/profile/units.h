/* Units as pprof and speedscope spell them: "nanoseconds" where a metric has "ns". */
#pragma once

#include "stats/profile/profile.h"

/* A hidden pprof comment that keeps a metric's own unit and scale. It is filled with the metric's
 * name and pprof's unit, and followed by "SCALE UNIT". */
#define SP_PPROF_UNIT_COMMENT "#stats-profile: %s in %s has decimals and unit "

/* The long name of 10^-scale of `unit`, if that is bytes or a unit of time; else NULL. */
const char *sp_unit_long_name(const char *unit, unsigned scale);

/* The inverse for a scale of 0; any other name is returned as it is. */
const char *sp_unit_short_name(const char *name);

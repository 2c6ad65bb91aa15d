/* One number for several: the means, the median and the like. */
#pragma once

#include <math.h>

#include "util/value.h"

#define SP_SUMMARY_NAMES "mean|geomean|hmean|median|min|max|sum"

/* In the order of those names. */
typedef enum {
    SP_SUMMARY_MEAN,
    SP_SUMMARY_GEOMEAN,
    SP_SUMMARY_HMEAN,
    SP_SUMMARY_MEDIAN,
    SP_SUMMARY_MIN,
    SP_SUMMARY_MAX,
    SP_SUMMARY_SUM,
} SpSummary;

/* `name` must be one of them. */
SpSummary sp_summary_named(const char *name);

/* Of one value or more, none of them absent, which it may reorder. A NaN among them gives NaN.
 * Absent for a geometric or harmonic mean of negative values. Exact where it can be. */
SpValue sp_summarize(SpSummary summary, SpValue *values, size_t count);

/* The sample standard deviation; absent for one value. */
SpValue sp_standard_deviation(const SpValue *values, size_t count);

/* A geometric mean that takes its values one at a time. Starts zeroed. */
typedef struct {
    double logs;
    size_t count;
} SpGeomean;

static inline void sp_geomean_add(SpGeomean *mean, double value)
{
    mean->logs += value == 1 ? 0 : log(value);
    mean->count++;
}

/* NaN for no values. */
static inline double sp_geomean_log(SpGeomean mean)
{
    return mean.logs / (double)mean.count;
}

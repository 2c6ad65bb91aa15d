/* Turns spans into stacks. Each moment belongs to the event that began last, so a thread's self
 * costs add up to the time in which it had any event. */
#pragma once

#include "stats/format/chrome/trace.h"

/* Where the spans of threads go, or those of asynchronous operations. */
typedef struct {
    SpMetricId metric;
    bool counts_calls;
    SpChromeMisfits *misfits;
} SpChromeTarget;

/* Adds each span's time to the one of `profiles` that is its thread's part.
 * `targets` has two: for threads, and for asynchronous events. */
bool sp_chrome_nest(SpChromeTrace *trace, GPtrArray *profiles, const SpChromeTarget targets[2],
                    GError **error);

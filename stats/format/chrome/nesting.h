/* Turns one thread's timed events into stacks. Each moment belongs to the event that began last,
 * so a thread's self costs add up to the time in which it had any event. */
#pragma once

#include "stats/format/chrome/trace.h"

/* What didn't fit, over all threads. Starts zeroed. */
typedef struct {
    uint64_t stray_ends;
    uint64_t unfinished;
    uint64_t overlaps;
} SpChromeMisfits;

/* Adds the time, in nanoseconds, to metric 0 of `profile`, and counts the calls.
 * The thread's events are used up. */
void sp_chrome_nest(SpChromeThread *thread, const SpStrings *names, SpProfile *profile,
                    SpChromeMisfits *misfits);

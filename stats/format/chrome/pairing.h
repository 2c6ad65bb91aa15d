/* Matches the events that begin something with those that end it. */
#pragma once

#include "stats/format/chrome/trace.h"

/* Turns the trace's marks into spans. `misfits` has two: for threads, and for asynchronous events.
 */
bool sp_chrome_pair(SpChromeTrace *trace, SpChromeMisfits misfits[2], GError **error);

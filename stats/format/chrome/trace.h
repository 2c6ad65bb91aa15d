/* The events of a Chrome trace that matter to a profile, in a compact form. */
#pragma once

#include "stats/format/chrome/event_queue.h"
#include "stats/format/chrome/microseconds.h"
#include "stats/format/chrome/samples.h"
#include "stats/format/format.h"

#define SP_CHROME_NO_NAME 0 /* the first of a trace's names is "" */

typedef struct {
    const char *pid;
    const char *tid;
    const char *name;

    bool has_async_events;
    bool has_timed_events; /* X, B or E; cleared to leave them out */
    bool takes_time;       /* not all of them are of no length */
    int64_t last_time;     /* that any of them mentions */
    int64_t surplus;       /* of B over E events */
    int64_t callee_first;  /* how much more often an X event precedes its caller than follows it */

    /* Of the events read last. */
    SpChromeEvent previous_span;
    SpChromeEvent previous_mark;

    uint32_t part; /* the profile that it goes to, once that is known */
} SpChromeThread;

typedef struct {
    SpChromeUnit unit;
    SpStrings names;
    SpStrings ids;             /* pids, tids, and the names of those */
    GArray *threads;           /* of SpChromeThread */
    SpIntMap thread_index;     /* (pid, tid) → thread */
    GHashTable *process_names; /* pid → name, both from `ids` */

    /* Tracers flush their buffers out of order. So of two marks at one time, the first is that
     * whose stretch of rising times began earlier: `rank` is that stretch's start. */
    SpChromeQueue *marks;
    SpIntMap begun_names; /* (thread, name) of each B event */

    SpChromeQueue *spans; /* `rank` is minus the end, so that callers come first */
    SpChromeSamples samples;

    bool has_summaries; /* that repeat other events, and were left out */
} SpChromeTrace;

/* What didn't fit, over all threads. Starts zeroed. */
typedef struct {
    uint64_t stray_ends;
    uint64_t unfinished;
    uint64_t overlaps;
} SpChromeMisfits;

static inline SpChromeThread *sp_chrome_thread(const SpChromeTrace *trace, uint32_t index)
{
    return &g_array_index(trace->threads, SpChromeThread, index);
}

static inline bool sp_chrome_is_async(const SpChromeEvent *event)
{
    return event->track < 0;
}

static inline int64_t sp_chrome_span_end(const SpChromeEvent *span)
{
    return -span->rank;
}

/* `trace` needs clearing even on failure. */
bool sp_chrome_trace_load(SpChromeTrace *trace, SpReading *reading, GError **error);
void sp_chrome_trace_clear(SpChromeTrace *trace);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpChromeTrace, sp_chrome_trace_clear)

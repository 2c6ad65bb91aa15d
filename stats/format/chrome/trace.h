/* The events of a Chrome trace that matter to a profile, by thread, in a compact form. */
#pragma once

#include "stats/format/format.h"

#define SP_CHROME_SCALE 3 /* times are read as microseconds, and kept as nanoseconds */
#define SP_CHROME_NO_END INT64_MIN
#define SP_CHROME_NO_NAME 0 /* the first of a trace's names is "" */

/* An X event, or a B or E event, which has no `end`. */
typedef struct {
    int64_t start;
    int64_t end;
    uint32_t name;
    bool is_end; /* an E event */
} SpChromeEvent;

typedef struct {
    uint32_t frame;
    SpCost weight;
} SpChromeSample;

typedef struct {
    const char *pid;
    const char *tid;
    const char *name;
    GArray *spans;   /* of SpChromeEvent: X, in the file's order */
    GArray *marks;   /* of SpChromeEvent: B and E, likewise */
    GArray *samples; /* of SpChromeSample */
} SpChromeThread;

/* An entry of "stackFrames", which samples point to. */
typedef struct {
    bool is_defined;
    uint32_t name;
    uint32_t parent; /* or SP_NO_INDEX */
} SpChromeFrame;

typedef struct {
    SpStrings names;
    SpStrings ids;             /* pids, tids, and the names of those */
    GPtrArray *threads;        /* of SpChromeThread */
    SpIntMap thread_index;     /* (pid, tid) → thread */
    GHashTable *process_names; /* pid → name, both from `ids` */
    SpStrings frame_ids;
    GArray *frames; /* of SpChromeFrame, by id */

    bool has_async_events;
    bool has_summaries; /* that repeat other events, and were left out */
} SpChromeTrace;

/* `trace` needs clearing even on failure. */
bool sp_chrome_trace_load(SpChromeTrace *trace, SpReading *reading, GError **error);
void sp_chrome_trace_clear(SpChromeTrace *trace);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpChromeTrace, sp_chrome_trace_clear)

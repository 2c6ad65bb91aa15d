/* The single entries of logs of `name: 12.3ms` lines, and what they add up to. */
#pragma once

#include "stats/profile/profile.h"

/* Times are milliseconds with this many decimals. */
#define SP_TIMING_SCALE 9

typedef struct {
    SpCost time;
    uint64_t line;
    uint32_t name; /* in `names` */
    uint32_t path; /* in `paths` */
} SpTiming;

/* An entry whose time is no number. */
typedef struct {
    uint64_t line;
    uint32_t path;
    char *text; /* "name: time", perhaps shortened */
} SpRejectedTiming;

/* Starts zeroed. */
typedef struct {
    SpTiming *entries; /* in the order of the logs */
    size_t count;
    size_t capacity;
    SpCost total;
    SpStrings names;
    SpStrings paths;
    GArray *rejected; /* of SpRejectedTiming; NULL if there are none */
} SpTimingLog;

/* False, adding nothing, if the total would overflow. */
bool sp_timing_log_add(SpTimingLog *log, SpTiming entry);
/* Takes the entry's text. */
void sp_timing_log_reject(SpTimingLog *log, SpRejectedTiming entry);
void sp_timing_log_clear(SpTimingLog *log);

typedef struct {
    const char *name;
    int64_t count;
    SpCost total;
    SpCost longest;
} SpTimingRow;

/* Borrows from the log. */
typedef struct {
    const SpTimingLog *log;
    double quantile;
    double threshold_ms; /* that quantile of the entries' times */
    GPtrArray *slow;     /* of SpTiming: those at or above the threshold, the slowest first */

    bool only_slow;  /* the rest covers only those entries */
    GPtrArray *used; /* of SpTiming, in the order of the logs */
    SpCost total;
    GArray *rows; /* of SpTimingRow, the largest total first */
} SpTimingSummary;

void sp_timing_summary_clear(SpTimingSummary *summary);

static inline SpValue sp_timing_ms(SpCost time)
{
    return sp_value_scaled(time, SP_TIMING_SCALE);
}

SpValue sp_timing_mean_ms(const SpTimingRow *row);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpTimingLog, sp_timing_log_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpTimingSummary, sp_timing_summary_clear)

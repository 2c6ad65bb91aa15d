#include "stats/profile/timing_summary.h"

#include <math.h>
#include <stdlib.h>

/* 0.07 × 100 is a hair above 7 in binary, which must not cost the entry of rank 7 its place. */
#define RANK_TOLERANCE 1e-13

static int compare_times(const void *a, const void *b)
{
    SpCost first = *(const SpCost *)a;
    SpCost second = *(const SpCost *)b;
    return (first > second) - (first < second);
}

/* Returns the shortest time that reaches the quantile. */
static SpCost find_threshold(SpTimingSummary *summary)
{
    const SpTimingLog *log = summary->log;
    g_autofree SpCost *times = g_new(SpCost, log->count);
    for (size_t i = 0; i < log->count; i++)
        times[i] = log->entries[i].time;
    qsort(times, log->count, sizeof *times, compare_times);

    double rank = summary->quantile * (double)(log->count - 1);
    if (fabs(rank - round(rank)) <= rank * RANK_TOLERANCE)
        rank = round(rank);
    SpCost below = times[(size_t)floor(rank)];
    SpCost above = times[(size_t)ceil(rank)];
    summary->threshold_ms = sp_value_to_double(sp_timing_ms(below)) +
                            (rank - floor(rank)) * sp_value_to_double(sp_timing_ms(above - below));
    return above;
}

static int slowest_first(const void *a, const void *b)
{
    return compare_times(&(*(SpTiming *const *)b)->time, &(*(SpTiming *const *)a)->time);
}

static int largest_first(const void *a, const void *b)
{
    const SpTimingRow *first = a;
    const SpTimingRow *second = b;
    int order = compare_times(&second->total, &first->total);
    return order ? order : strcmp(first->name, second->name);
}

static GArray *sum_by_name(const SpTimingLog *log, const GPtrArray *entries)
{
    g_autofree SpTimingRow *sums = g_new0(SpTimingRow, log->names.count);
    for (guint i = 0; i < entries->len; i++) {
        const SpTiming *entry = entries->pdata[i];
        SpTimingRow *row = &sums[entry->name];
        row->count++;
        row->total += entry->time;
        row->longest = MAX(row->longest, entry->time);
    }
    GArray *rows = g_array_new(false, false, sizeof(SpTimingRow));
    for (uint32_t name = 0; name < log->names.count; name++) {
        sums[name].name = sp_strings_text(&log->names, name);
        if (sums[name].count)
            g_array_append_val(rows, sums[name]);
    }
    g_array_sort(rows, largest_first);
    return rows;
}

SpTimingSummary sp_summarize_timings(const SpTimingLog *log, double quantile, bool only_slow)
{
    SpTimingSummary summary = {
        .log = log,
        .quantile = quantile,
        .slow = g_ptr_array_new(),
        .only_slow = only_slow,
        .used = g_ptr_array_new(),
    };
    SpCost least_slow = find_threshold(&summary);
    for (size_t i = 0; i < log->count; i++) {
        SpTiming *entry = &log->entries[i];
        if (entry->time >= least_slow)
            g_ptr_array_add(summary.slow, entry);
        if (entry->time >= least_slow || !only_slow) {
            g_ptr_array_add(summary.used, entry);
            summary.total += entry->time;
        }
    }
    g_ptr_array_sort(summary.slow, slowest_first);
    summary.rows = sum_by_name(log, summary.used);
    return summary;
}

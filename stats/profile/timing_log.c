#include "stats/profile/timing_log.h"

bool sp_timing_log_add(SpTimingLog *log, SpTiming entry)
{
    if (entry.time > INT64_MAX - log->total)
        return false;
    if (log->count == log->capacity) {
        log->capacity = MAX(log->capacity * 2, 256);
        log->entries = g_renew(SpTiming, log->entries, log->capacity);
    }
    log->entries[log->count++] = entry;
    log->total += entry.time;
    return true;
}

static void clear_rejected(void *entry)
{
    g_free(((SpRejectedTiming *)entry)->text);
}

void sp_timing_log_reject(SpTimingLog *log, SpRejectedTiming entry)
{
    if (!log->rejected) {
        log->rejected = g_array_new(false, false, sizeof(SpRejectedTiming));
        g_array_set_clear_func(log->rejected, clear_rejected);
    }
    g_array_append_val(log->rejected, entry);
}

void sp_timing_log_clear(SpTimingLog *log)
{
    g_clear_pointer(&log->rejected, g_array_unref);
    g_free(log->entries);
    sp_strings_clear(&log->names);
    sp_strings_clear(&log->paths);
    *log = (SpTimingLog){0};
}

void sp_timing_summary_clear(SpTimingSummary *summary)
{
    g_ptr_array_unref(summary->slow);
    g_ptr_array_unref(summary->used);
    g_array_unref(summary->rows);
}

SpValue sp_timing_mean_ms(const SpTimingRow *row)
{
    if (row->total % row->count == 0)
        return sp_timing_ms(row->total / row->count);
    return sp_value_real(sp_value_to_double(sp_timing_ms(row->total)) / (double)row->count);
}

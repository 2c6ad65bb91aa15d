#include "stats/measure/run_record.h"

#include "util/privacy.h"

void sp_run_record_free(SpRunRecord *record)
{
    g_strfreev(record->busy_cpus);
    g_strfreev(record->idle_cpus);
    g_strfreev(record->cpus);
    sp_metric_clear(&record->metric);
    g_clear_pointer(&record->settings, g_array_unref);
    g_clear_pointer(&record->time_stats, g_array_unref);
    g_clear_pointer(&record->samples, g_array_unref);
    g_free(record);
}

void sp_run_record_add_setting(SpRunRecord *record, SpMeasures *texts, const char *name,
                               const char *value)
{
    if (!record->settings)
        record->settings = g_array_new(false, false, sizeof(SpSetting));
    SpSetting setting = {.name = sp_measures_keep(texts, name)};
    g_autofree char *private = sp_private_setting(name, value);
    setting.value = sp_measures_keep(texts, private ? private : value);
    g_array_append_val(record->settings, setting);
}

void sp_run_record_add_time_stat(SpRunRecord *record, SpMeasures *texts, const char *name,
                                 SpValue value)
{
    if (!record->time_stats)
        record->time_stats = g_array_new(false, false, sizeof(SpSavedStat));
    SpSavedStat stat = {.name = sp_measures_keep(texts, name), .value = value};
    g_array_append_val(record->time_stats, stat);
}

/* As gem5, callgrind and perf (with or without a modifier such as :u) name them. */
static bool counts_instructions(const SpMetric *metric)
{
    static const char *const names[] = {"insts", "Ir", "Instructions", "instructions", NULL};
    return !g_str_equal(metric->unit, "samples") &&
           (g_strv_contains(names, metric->name) ||
            g_str_has_prefix(metric->name, "instructions:"));
}

/* "events" is the unit of whatever a profiler counted, so only the name tells those apart. */
bool sp_metrics_are_alike(const SpMetric *a, const SpMetric *b)
{
    if (counts_instructions(a) && counts_instructions(b))
        return true;
    return g_str_equal(a->unit, b->unit) &&
           (!g_str_equal(a->unit, "events") || g_str_equal(a->name, b->name));
}

#include "stats/measure/measures.h"

#include "util/escape.h"

static void free_run(void *data)
{
    SpMeasuredRun *run = data;
    GArray *arrays[] = {run->stats, run->categories, run->own_categories, run->symbols,
                        run->settings};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        if (arrays[i])
            g_array_unref(arrays[i]);
    }
    g_free(run->stats_problem);
    g_free(run->profile_problem);
    g_strfreev(run->cpus);
    sp_metric_clear(&run->metric);
    g_free(run);
}

SpMeasures *sp_measures_new(void)
{
    SpMeasures *measures = g_new0(SpMeasures, 1);
    measures->runs = g_hash_table_new_full(NULL, NULL, NULL, free_run);
    sp_strings_add(&measures->texts, sp_span_of(""));
    return measures;
}

void sp_measures_free(SpMeasures *measures)
{
    if (!measures)
        return;
    g_hash_table_unref(measures->runs);
    sp_strings_clear(&measures->texts);
    g_free(measures);
}

SpMeasuredRun *sp_measures_of(SpMeasures *measures, const SpJob *job)
{
    SpMeasuredRun *run = g_hash_table_lookup(measures->runs, job);
    if (!run) {
        run = g_new0(SpMeasuredRun, 1);
        g_hash_table_insert(measures->runs, (SpJob *)job, run);
    }
    return run;
}

SpTextId sp_measures_intern(SpMeasures *measures, const char *text)
{
    SpTextId known = sp_strings_find(&measures->texts, sp_span_of(text));
    if (known != SP_NO_INDEX)
        return known;
    if (g_utf8_validate(text, -1, NULL))
        return sp_strings_add(&measures->texts, sp_span_of(text));
    g_autoptr(GString) printed = g_string_new(NULL);
    sp_escape_terminal(printed, text);
    return sp_strings_add(&measures->texts, sp_span_of(printed->str));
}

GArray *sp_measure_array_new(size_t capacity)
{
    return g_array_sized_new(false, false, sizeof(SpMeasure), (guint)capacity);
}

void sp_measures_append(SpMeasures *measures, GArray *array, const char *name, const char *detail,
                        SpValue value)
{
    SpMeasure measure = {.name = sp_measures_intern(measures, name), .value = value};
    measure.detail = detail ? sp_measures_intern(measures, detail) : SP_EMPTY_TEXT;
    g_array_append_val(array, measure);
}

const char *sp_measure_prefix(SpMeasureKind kind)
{
    static const char *const prefixes[] = {
        [SP_MEASURE_STAT] = "",
        [SP_MEASURE_CATEGORY] = "category:",
        [SP_MEASURE_SYMBOL] = "symbol:",
    };
    return prefixes[kind];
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

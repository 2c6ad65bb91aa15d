/* Writes a baseline, one value a line, so that a new one makes a readable diff. */
#include <math.h>

#include "stats/sweep/baseline.h"
#include "util/escape.h"
#include "util/output.h"

typedef struct {
    SpMeasures *measures;
    GString *out;
    unsigned depth;
    bool is_first; /* in its object or array */
    const GArray *base_config;
    SpIntMap base_values; /* name → value */
} Writer;

/* Starts the next member, or with a NULL key the next element. */
static void next(Writer *writer, const char *key)
{
    g_string_append(writer->out, writer->is_first ? "\n" : ",\n");
    writer->is_first = false;
    for (unsigned i = 0; i < writer->depth; i++)
        g_string_append_c(writer->out, ' ');
    if (key) {
        sp_escape_json(writer->out, key);
        g_string_append(writer->out, ": ");
    }
}

static void begin(Writer *writer, const char *key, char bracket)
{
    next(writer, key);
    g_string_append_c(writer->out, bracket);
    writer->depth++;
    writer->is_first = true;
}

static void end(Writer *writer, char bracket)
{
    writer->depth--;
    if (!writer->is_first) {
        writer->is_first = true;
        next(writer, NULL);
    }
    writer->is_first = false;
    g_string_append_c(writer->out, bracket);
}

static void put_text(Writer *writer, const char *key, const char *text)
{
    next(writer, key);
    if (text)
        sp_escape_json(writer->out, text);
    else
        g_string_append(writer->out, "null");
}

static void put_texts(Writer *writer, const char *key, char *const *texts)
{
    begin(writer, key, '[');
    for (; *texts; texts++)
        put_text(writer, NULL, *texts);
    end(writer, ']');
}

/* JSON has no NaN or infinity, so those are strings. */
static void put_value(Writer *writer, const char *key, SpValue value)
{
    char buffer[SP_NUMBER_SIZE];
    sp_value_format(buffer, value);
    if (!isfinite(sp_value_to_double(value))) {
        put_text(writer, key, buffer);
        return;
    }
    next(writer, key);
    g_string_append(writer->out, buffer);
}

static const char *text_of(const Writer *writer, SpTextId id)
{
    return sp_measures_text(writer->measures, id);
}

static void put_measures(Writer *writer, const char *key, const GArray *list)
{
    if (!list)
        return;
    g_auto(SpIntMap) written = {0};
    begin(writer, key, '{');
    for (guint i = 0; i < list->len; i++) {
        const SpMeasure *measure = &g_array_index(list, SpMeasure, i);
        if (sp_int_map_add(&written, measure->name, i) == i)
            put_value(writer, text_of(writer, measure->name), measure->value);
    }
    end(writer, '}');
}

static void put_profile(Writer *writer, const SpMeasuredRun *run)
{
    begin(writer, "profile", '{');
    put_texts(writer, "cpus", run->cpus);
    put_text(writer, "metric", run->metric.name);
    put_text(writer, "unit", run->metric.unit);
    put_value(writer, "total", run->total);
    put_measures(writer, "categories", run->categories);
    put_measures(writer, "own_categories", run->own_categories);
    begin(writer, "symbols", '[');
    for (guint i = 0; i < run->symbols->len; i++) {
        const SpMeasure *symbol = &g_array_index(run->symbols, SpMeasure, i);
        char cost[SP_NUMBER_SIZE];
        next(writer, NULL);
        g_string_append_c(writer->out, '[');
        sp_escape_json(writer->out, text_of(writer, symbol->name));
        g_string_append(writer->out, ", ");
        sp_escape_json(writer->out, text_of(writer, symbol->detail));
        g_string_append_printf(writer->out, ", %s]", sp_value_format(cost, symbol->value));
    }
    end(writer, ']');
    end(writer, '}');
}

/* Only what differs from `base_config`, as runs share nearly all of it. */
static void put_config(Writer *writer, const char *key, const GArray *settings)
{
    g_auto(SpIntMap) present = {0};
    begin(writer, key, '{');
    for (guint i = 0; i < settings->len; i++) {
        SpSetting setting = g_array_index(settings, SpSetting, i);
        if (sp_int_map_add(&present, setting.name, i) == i &&
            sp_int_map_find(&writer->base_values, setting.name) != setting.value)
            put_text(writer, text_of(writer, setting.name), text_of(writer, setting.value));
    }
    for (guint i = 0; writer->base_config && i < writer->base_config->len; i++) {
        SpTextId name = g_array_index(writer->base_config, SpSetting, i).name;
        if (sp_int_map_find(&present, name) == SP_NO_INDEX)
            put_text(writer, text_of(writer, name), NULL);
    }
    end(writer, '}');
}

static void put_base_config(Writer *writer, const SpJobSet *jobs)
{
    const GArray *settings = NULL;
    for (guint i = 0; !settings && i < jobs->jobs->len; i++)
        settings = sp_measures_of(writer->measures, sp_job_set_job(jobs, i))->settings;
    if (!settings)
        return;
    put_config(writer, "base_config", settings);
    writer->base_config = settings;
    for (guint i = 0; i < settings->len; i++) {
        SpSetting setting = g_array_index(settings, SpSetting, i);
        sp_int_map_add(&writer->base_values, setting.name, setting.value);
    }
}

static void put_units(Writer *writer, const SpJobSet *jobs)
{
    g_auto(SpIntMap) written = {0};
    begin(writer, "measure_units", '{');
    for (guint i = 0; i < jobs->jobs->len; i++) {
        const GArray *stats = sp_measures_of(writer->measures, sp_job_set_job(jobs, i))->stats;
        for (guint j = 0; stats && j < stats->len; j++) {
            const SpMeasure *stat = &g_array_index(stats, SpMeasure, j);
            guint fresh = (guint)written.count;
            if (stat->detail != SP_EMPTY_TEXT &&
                sp_int_map_add(&written, stat->name, fresh) == fresh)
                put_text(writer, text_of(writer, stat->name), text_of(writer, stat->detail));
        }
    }
    end(writer, '}');
}

static void put_run(Writer *writer, const SpJobSet *jobs, const SpJob *job)
{
    const SpMeasuredRun *run = sp_measures_of(writer->measures, job);
    begin(writer, NULL, '{');
    put_text(writer, "job", job->name);
    begin(writer, "axes", '[');
    for (guint axis = 0; axis < jobs->axes->len; axis++) {
        const SpAxisValue *value = &job->values[axis];
        next(writer, NULL);
        g_string_append_c(writer->out, '[');
        sp_escape_json(writer->out, value->text);
        g_string_append_printf(writer->out, ", %zu, %zu]", value->name_start, value->name_end);
    }
    end(writer, ']');
    if (run->n_dumps)
        put_value(writer, "dumps", sp_value_integer((int64_t)run->n_dumps));
    put_measures(writer, "stats", run->stats);
    if (run->symbols)
        put_profile(writer, run);
    if (run->settings)
        put_config(writer, "config", run->settings);
    end(writer, '}');
}

static void put_header(Writer *writer, const SpJobSet *jobs, const SpBaselineTerms *terms)
{
    put_text(writer, "format", SP_BASELINE_FORMAT);
    put_value(writer, "version", sp_value_integer(SP_BASELINE_VERSION));
    put_text(writer, "name", jobs->name ? jobs->name : "");
    put_text(writer, "dump", terms->dump);
    if (terms->stats)
        put_texts(writer, "measures", terms->stats);
    put_text(writer, "profile_options", terms->profile_options);
    put_text(writer, "rules", terms->rules);
    begin(writer, "axes", '[');
    for (guint i = 0; i < jobs->axes->len; i++)
        put_text(writer, NULL, sp_job_set_axis(jobs, i)->name);
    end(writer, ']');
    put_units(writer, jobs);
    put_base_config(writer, jobs);
}

bool sp_baseline_save(const char *path, const SpJobSet *jobs, SpMeasures *measures,
                      const SpBaselineTerms *terms, GError **error)
{
    g_autoptr(SpOutput) output = sp_is_baseline_file(path) ? sp_output_open_to_update(path, error)
                                                           : sp_output_open(path, error);
    if (!output)
        return false;
    g_autoptr(GString) out = g_string_new("{");
    Writer writer = {.measures = measures, .out = out, .depth = 1, .is_first = true};
    put_header(&writer, jobs, terms);
    begin(&writer, "runs", '[');
    for (guint i = 0; i < jobs->jobs->len; i++) {
        put_run(&writer, jobs, sp_job_set_job(jobs, i));
        sp_flush_text(out, sp_output_stream(output));
    }
    end(&writer, ']');
    end(&writer, '}');
    g_string_append_c(out, '\n');
    sp_flush_text(out, sp_output_stream(output));
    sp_int_map_clear(&writer.base_values);
    return sp_output_commit(output, error);
}

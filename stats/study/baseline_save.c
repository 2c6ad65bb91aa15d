/* Writes a baseline, one value a line, so that a new one makes a readable diff. */
#include <math.h>

#include "stats/study/baseline.h"
#include "util/escape.h"
#include "util/output.h"

typedef struct {
    const SpResults *runs;
    GString *out;
    unsigned depth;
    bool is_first; /* in its object or array */
    const GArray *base_config;
    GHashTable *base_values; /* by name */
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

static void put_numbers(Writer *writer, const char *key, const SpRow *row, SpFamily family)
{
    begin(writer, key, '{');
    for (guint i = 0; i < row->n_cells; i++) {
        const SpMeasure *measure = sp_results_measure(writer->runs, row->columns[i]);
        if (measure->family == family)
            put_value(writer, measure->subject, row->values[i]);
    }
    end(writer, '}');
}

static void put_functions(Writer *writer, const char *key, const SpRow *row, SpFamily family)
{
    begin(writer, key, '[');
    for (guint i = 0; i < row->n_cells; i++) {
        const SpMeasure *measure = sp_results_measure(writer->runs, row->columns[i]);
        if (measure->family != family)
            continue;
        char cost[SP_NUMBER_SIZE];
        next(writer, NULL);
        g_string_append_c(writer->out, '[');
        sp_escape_json(writer->out, measure->subject);
        g_string_append(writer->out, ", ");
        sp_escape_json(writer->out, measure->detail);
        g_string_append_printf(writer->out, ", %s]", sp_value_format(cost, row->values[i]));
    }
    end(writer, ']');
}

static void put_profile(Writer *writer, const SpRow *row)
{
    const SpRunRecord *record = row->record;
    begin(writer, "profile", '{');
    put_texts(writer, "cpus", record->cpus);
    put_text(writer, "metric", record->metric.name);
    put_text(writer, "unit", record->metric.unit);
    put_value(writer, "total", sp_row_value(row, sp_measures_total(writer->runs->measures)));
    put_numbers(writer, "categories", row, SP_FAMILY_CATEGORY);
    if (record->has_stacks)
        put_numbers(writer, "own_categories", row, SP_FAMILY_OWN_CATEGORY);
    put_text(writer, "reduced_with", record->reduced_with);
    if (record->attribution >= SP_PERHAPS_MISPLACED)
        put_text(writer, "times", SP_FIRST_TIMES);
    else if (record->has_commit_times)
        put_text(writer, "times", SP_COMMIT_TIMES);
    put_functions(writer, "symbols", row, SP_FAMILY_SYMBOL);
    put_functions(writer, "claims", row, SP_FAMILY_CLAIM);
    end(writer, '}');
}

/* Only what differs from `base_config`, as runs share nearly all of it. */
static void put_config(Writer *writer, const char *key, const GArray *settings)
{
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    begin(writer, key, '{');
    for (guint i = 0; i < settings->len; i++) {
        SpSetting setting = g_array_index(settings, SpSetting, i);
        if (g_hash_table_add(present, (char *)setting.name) &&
            g_hash_table_lookup(writer->base_values, setting.name) != setting.value)
            put_text(writer, setting.name, setting.value);
    }
    for (guint i = 0; writer->base_config && i < writer->base_config->len; i++) {
        const char *name = g_array_index(writer->base_config, SpSetting, i).name;
        if (!g_hash_table_contains(present, name))
            put_text(writer, name, NULL);
    }
    end(writer, '}');
}

static void put_base_config(Writer *writer)
{
    const GArray *settings = NULL;
    for (guint i = 0; !settings && i < writer->runs->rows->len; i++)
        settings = sp_results_row(writer->runs, i)->record->settings;
    if (!settings)
        return;
    put_config(writer, "base_config", settings);
    writer->base_config = settings;
    for (guint i = settings->len; i-- > 0;) {
        SpSetting setting = g_array_index(settings, SpSetting, i);
        g_hash_table_insert(writer->base_values, (char *)setting.name, (char *)setting.value);
    }
}

static void put_units(Writer *writer)
{
    begin(writer, "measure_units", '{');
    for (guint column = 0; column < sp_results_width(writer->runs); column++) {
        const SpMeasure *measure = sp_results_measure(writer->runs, column);
        if (measure->family == SP_FAMILY_STAT && *measure->unit)
            put_text(writer, measure->name, measure->unit);
    }
    end(writer, '}');
}

static void put_time_stats(Writer *writer, const GArray *stats)
{
    begin(writer, "time_stats", '{');
    for (guint i = 0; i < stats->len; i++) {
        const SpSavedStat *stat = &g_array_index(stats, SpSavedStat, i);
        put_value(writer, stat->name, stat->value);
    }
    end(writer, '}');
}

static void put_run(Writer *writer, const SpRow *row)
{
    begin(writer, NULL, '{');
    put_text(writer, "job", row->job->name);
    begin(writer, "axes", '[');
    for (guint axis = 0; axis < writer->runs->jobs->axes->len; axis++) {
        const SpAxisValue *value = &row->job->values[axis];
        next(writer, NULL);
        g_string_append_c(writer->out, '[');
        sp_escape_json(writer->out, value->text);
        g_string_append_printf(writer->out, ", %zu, %zu]", value->name_start, value->name_end);
    }
    end(writer, ']');
    if (row->record->n_dumps)
        put_value(writer, "dumps", sp_value_integer((int64_t)row->record->n_dumps));
    if (!sp_value_is_absent(row->record->weight))
        put_value(writer, "weight", row->record->weight);
    if (sp_row_is_sound(row, SP_FROM_STATS))
        put_numbers(writer, "stats", row, SP_FAMILY_STAT);
    if (row->record->time_stats)
        put_time_stats(writer, row->record->time_stats);
    if (sp_row_is_sound(row, SP_FROM_PROFILES))
        put_profile(writer, row);
    if (row->record->settings)
        put_config(writer, "config", row->record->settings);
    end(writer, '}');
}

static void put_header(Writer *writer, const SpJobSet *jobs, const SpBaselineTerms *terms)
{
    put_text(writer, "format", SP_BASELINE_FORMAT);
    put_value(writer, "version", sp_value_integer(SP_BASELINE_VERSION));
    put_value(writer, "edition", sp_value_integer(SP_BASELINE_EDITION));
    put_text(writer, "name", jobs->name ? jobs->name : "");
    put_text(writer, "dump", terms->dump);
    if (terms->chose_dump)
        put_text(writer, "dump_was_chosen", "yes");
    if (terms->stats)
        put_texts(writer, "measures", terms->stats);
    put_text(writer, "profile_options", terms->profile_options);
    put_text(writer, "rules", terms->rules);
    begin(writer, "axes", '[');
    for (guint i = 0; i < jobs->axes->len; i++)
        put_text(writer, NULL, sp_job_set_axis(jobs, i)->name);
    end(writer, ']');
    put_units(writer);
    put_base_config(writer);
}

bool sp_baseline_save(const char *path, const SpResults *runs, const SpBaselineTerms *terms,
                      GError **error)
{
    g_autoptr(SpOutput) output = sp_is_baseline_file(path) ? sp_output_open_to_update(path, error)
                                                           : sp_output_open(path, error);
    if (!output)
        return false;
    g_autoptr(GString) out = g_string_new("{");
    g_autoptr(GHashTable) base_values = g_hash_table_new(NULL, NULL);
    Writer writer = {
        .runs = runs, .base_values = base_values, .out = out, .depth = 1, .is_first = true};
    put_header(&writer, runs->jobs, terms);
    begin(&writer, "runs", '[');
    for (guint i = 0; i < runs->rows->len; i++) {
        put_run(&writer, sp_results_row(runs, i));
        sp_flush_text(out, sp_output_stream(output));
    }
    end(&writer, ']');
    end(&writer, '}');
    g_string_append_c(out, '\n');
    sp_flush_text(out, sp_output_stream(output));
    return sp_output_commit(output, error);
}

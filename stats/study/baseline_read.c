/* Reads a baseline one run at a time, as a whole parsed document takes many times its size. */
#include "stats/study/baseline.h"
#include "stats/study/baseline_run.h"
#include "util/json.h"

#define MAX_RUNS 200000
#define MAX_NAMES 2000000
#define MAX_VALUES 25000000 /* stats, costs and parameters, of all runs */

#define ADVICE "save the baseline again with 'check RUNS --save FILE'"

static const char *const header_keys[] = {
    "version", "name",        "dump",          "measures",        "profile_options", "rules",
    "axes",    "base_config", "measure_units", "dump_was_chosen", "edition",         NULL};

typedef struct {
    SpInput *input;
    GHashTable *header; /* of SpJson, by key */
    SpBaselineShared shared;
    SpBaseline *baseline;
    SpMeasures *texts;
    size_t n_values;
} Reader;

static const SpJson *header_member(const Reader *reader, const char *key)
{
    return g_hash_table_lookup(reader->header, key);
}

static bool check_version(const Reader *reader, GError **error)
{
    const char *path = sp_input_path(reader->input);
    uint64_t version;
    if (!sp_json_u64(header_member(reader, "version"), &version))
        return sp_fail_at(error, path, 0, "this baseline has no version; " ADVICE);
    return version == SP_BASELINE_VERSION ||
           sp_fail_at(error, path, 0,
                      "this baseline has version %" G_GUINT64_FORMAT
                      ", and this program reads version %d; "
                      "upgrade it, or " ADVICE,
                      version, SP_BASELINE_VERSION);
}

static bool is_within_limits(Reader *reader, GError **error)
{
    const SpResults *stored = reader->baseline->stored;
    const SpRow *latest = sp_results_row(stored, stored->rows->len - 1);
    const SpRunRecord *record = latest->record;
    reader->n_values += latest->n_cells + (record->settings ? record->settings->len : 0) +
                        (record->time_stats ? record->time_stats->len : 0);
    return sp_within_limit(stored->rows->len, MAX_RUNS, "runs", error) &&
           sp_within_limit(reader->n_values, MAX_VALUES, "values", error) &&
           sp_within_limit(sp_results_width(stored), MAX_NAMES, "distinct names", error);
}

static bool read_run(const SpJson *entry, void *data, GError **error)
{
    Reader *reader = data;
    g_autoptr(GError) fault = NULL;
    if (!sp_baseline_add_run(reader->baseline, entry, &reader->shared, &fault))
        return sp_fail(error, "in this run, %s; " ADVICE, fault->message);
    return is_within_limits(reader, error);
}

static bool read_runs(Reader *reader, SpJsonReader *json, GError **error)
{
    /* A tool that sorts keys puts the version last. */
    if (header_member(reader, "version") && !check_version(reader, error))
        return false;
    g_autoptr(GHashTable) units = sp_baseline_index(header_member(reader, "measure_units"));
    reader->shared = (SpBaselineShared){header_member(reader, "base_config"), units, reader->texts};
    return sp_json_each(json, read_run, reader, error);
}

static bool read_member(SpJsonReader *json, const char *key, void *data, GError **error)
{
    Reader *reader = data;
    if (g_strcmp0(key, "runs") == 0)
        return read_runs(reader, json, error);
    if (!key || !g_strv_contains(header_keys, key))
        return sp_json_skip(json, error);
    const SpJson *value = sp_json_take(json, error);
    if (value)
        g_hash_table_insert(reader->header, g_strdup(key), sp_json_copy(value));
    return value != NULL;
}

static char *header_text(const Reader *reader, const char *key)
{
    return g_strdup(sp_json_string(header_member(reader, key)));
}

static bool apply_header(const Reader *reader, GError **error)
{
    SpJobSet *jobs = reader->baseline->jobs;
    SpBaselineTerms *terms = &reader->baseline->terms;
    const SpJson *named = header_member(reader, "measures");
    reader->baseline->is_first_edition = !header_member(reader, "edition");
    jobs->name = header_text(reader, "name");
    terms->dump = header_text(reader, "dump");
    terms->chose_dump =
        g_strcmp0(terms->dump, "last") != 0 ||
        g_strcmp0(sp_json_string(header_member(reader, "dump_was_chosen")), "yes") == 0;
    terms->stats = sp_baseline_texts(named);
    terms->profile_options = header_text(reader, "profile_options");
    terms->rules = header_text(reader, "rules");
    g_auto(GStrv) axes = sp_baseline_texts(header_member(reader, "axes"));

    bool is_whole = terms->dump && terms->profile_options && terms->rules && axes &&
                    (terms->stats || !named || named->kind == SP_JSON_NULL) && jobs->jobs->len;
    guint axis;
    for (char **name = axes; is_whole && *name; name++)
        is_whole = sp_job_set_add_axis(jobs, *name, &axis, NULL);
    for (guint i = 0; is_whole && i < jobs->jobs->len; i++)
        is_whole = sp_job_set_job(jobs, i)->n_values == jobs->axes->len;
    return is_whole || sp_fail_at(error, sp_input_path(reader->input), 0,
                                  "this baseline lacks its runs, or how they were read; " ADVICE);
}

SpBaseline *sp_baseline_read(SpInput *input, SpMeasures *texts, GError **error)
{
    g_autoptr(SpBaseline) baseline = g_new0(SpBaseline, 1);
    baseline->jobs = sp_job_set_new();
    g_autoptr(SpMeasures) measures = sp_measures_new();
    baseline->stored = sp_results_new(baseline->jobs, measures);
    baseline->by_job = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) header = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reader reader = {.input = input, .header = header, .baseline = baseline, .texts = texts};
    g_auto(SpJsonReader) json = {.input = input};
    bool done = sp_json_visit(&json, read_member, &reader, error) && sp_json_end(&json, error) &&
                sp_input_finish(input, NULL, error) && check_version(&reader, error) &&
                apply_header(&reader, error);
    return done ? g_steal_pointer(&baseline) : NULL;
}

#include "stats/study/baseline_run.h"

#include <math.h>

GHashTable *sp_baseline_index(const SpJson *object)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    SP_JSON_EACH (member, object) {
        if (member->key)
            g_hash_table_insert(index, (char *)member->key, (char *)sp_json_string(member));
    }
    return index;
}

char **sp_baseline_texts(const SpJson *array)
{
    if (!sp_json_is(array, SP_JSON_ARRAY))
        return NULL;
    g_auto(GStrv) texts = g_new0(char *, sp_json_count(array) + 1);
    size_t count = 0;
    SP_JSON_EACH (item, array) {
        if (!sp_json_string(item))
            return NULL;
        texts[count++] = g_strdup(item->text);
    }
    return g_steal_pointer(&texts);
}

static bool malformed(GError **error, const char *key)
{
    return sp_fail(error, "'%s' is missing or malformed", key);
}

/* Absent unless it is a number. Those that JSON lacks are saved as "nan", "inf" and "-inf". */
static SpValue value_of(const SpJson *number)
{
    double real;
    if (sp_json_string(number) && sp_parse_double(sp_json_span(number), &real) && !isfinite(real))
        return sp_value_real(real);
    return sp_json_number(number);
}

/* One run, while it is read. */
typedef struct {
    SpMeasures *measures;
    SpRow *row;
    GArray *cells;
} Run;

/* An object of numbers by name, if there is such a member. `units` may be NULL. */
static bool read_numbers(const Run *run, const SpJson *owner, const char *key, SpFamily family,
                         GHashTable *units, GError **error)
{
    const SpJson *members = sp_json_get(owner, key);
    if (!sp_json_is(members, SP_JSON_OBJECT))
        return !members || malformed(error, key);
    SP_JSON_EACH (member, members) {
        SpValue value = value_of(member);
        if (sp_value_is_absent(value))
            return sp_fail(error, "the value of '%s' is not a number", member->key);
        SpMeasure measure = {family, member->key,
                             .unit = units ? g_hash_table_lookup(units, member->key) : NULL};
        sp_new_cells_add(run->cells, sp_measures_add(run->measures, measure), value, SP_ABSENT);
    }
    return true;
}

/* A list of [name, detail, cost]. */
static bool read_functions(const Run *run, const SpJson *profile, const char *key, SpFamily family,
                           GError **error)
{
    const SpJson *functions = sp_json_get_as(profile, key, SP_JSON_ARRAY);
    if (!functions)
        return malformed(error, key);
    SP_JSON_EACH (function, functions) {
        SpMeasure measure = {family, sp_json_string(sp_json_at(function, 0)),
                             .detail = sp_json_string(sp_json_at(function, 1))};
        SpValue cost = value_of(sp_json_at(function, 2));
        if (sp_json_count(function) != 3 || !measure.subject || !measure.detail ||
            sp_value_is_absent(cost))
            return malformed(error, key);
        sp_new_cells_add(run->cells, sp_measures_add_function(run->measures, measure), cost,
                         SP_ABSENT);
    }
    return true;
}

static bool read_profile(const Run *run, const SpJson *entry, GError **error)
{
    const SpJson *profile = sp_json_get(entry, "profile");
    if (!profile)
        return true;
    SpRunRecord *record = run->row->record;
    record->metric.name = g_strdup(sp_json_string(sp_json_get(profile, "metric")));
    record->metric.unit = g_strdup(sp_json_string(sp_json_get(profile, "unit")));
    record->cpus = sp_baseline_texts(sp_json_get(profile, "cpus"));
    record->has_stacks = sp_json_get(profile, "own_categories") != NULL;
    record->has_claims = sp_json_get(profile, "claims") != NULL;
    const char *times = sp_json_string(sp_json_get(profile, "times"));
    record->has_commit_times = g_strcmp0(times, SP_COMMIT_TIMES) == 0;
    if (g_strcmp0(record->metric.name, "ticks") == 0)
        record->attribution =
            g_strcmp0(times, SP_FIRST_TIMES) == 0 ? SP_PERHAPS_MISPLACED : SP_BY_CPU_MODEL;
    const char *reduced_with = sp_json_string(sp_json_get(profile, "reduced_with"));
    record->reduced_with = reduced_with ? sp_measures_keep(run->measures, reduced_with) : NULL;
    SpValue total = value_of(sp_json_get(profile, "total"));
    if (!record->metric.name || !record->metric.unit || !record->cpus ||
        !isfinite(sp_value_to_double(total)))
        return malformed(error, "profile");
    sp_new_cells_add(run->cells, sp_measures_total(run->measures), total, SP_ABSENT);
    run->row->faults[SP_FROM_PROFILES] = (SpFault){0};
    return read_numbers(run, profile, "categories", SP_FAMILY_CATEGORY, NULL, error) &&
           read_numbers(run, profile, "own_categories", SP_FAMILY_OWN_CATEGORY, NULL, error) &&
           read_functions(run, profile, "symbols", SP_FAMILY_SYMBOL, error) &&
           (!record->has_claims || read_functions(run, profile, "claims", SP_FAMILY_CLAIM, error));
}

/* Those of `members` that are strings, and that `overrides` (may be NULL) doesn't mention. */
static void add_settings(const SpJson *members, const SpJson *overrides, SpMeasures *texts,
                         SpRunRecord *record)
{
    g_autoptr(GHashTable) overridden = sp_baseline_index(overrides);
    SP_JSON_EACH (member, members) {
        if (sp_json_string(member) && !g_hash_table_contains(overridden, member->key))
            sp_run_record_add_setting(record, texts, member->key, member->text);
    }
}

static void read_config(const SpJson *entry, const SpBaselineShared *shared, SpRunRecord *record)
{
    const SpJson *own = sp_json_get_as(entry, "config", SP_JSON_OBJECT);
    if (!own || !sp_json_is(shared->base_config, SP_JSON_OBJECT))
        return;
    add_settings(shared->base_config, own, shared->texts, record);
    add_settings(own, NULL, shared->texts, record);
}

static void read_time_stats(const SpJson *entry, SpMeasures *texts, SpRunRecord *record)
{
    const SpJson *stats = sp_json_get_as(entry, "time_stats", SP_JSON_OBJECT);
    SP_JSON_EACH (stat, stats)
        sp_run_record_add_time_stat(record, texts, stat->key, value_of(stat));
}

static bool read_axes(const SpJson *entry, SpJob *job, GError **error)
{
    const SpJson *values = sp_json_get_as(entry, "axes", SP_JSON_ARRAY);
    if (!values || sp_json_count(values) > SP_MAX_AXES)
        return malformed(error, "axes");
    guint axis = 0;
    SP_JSON_EACH (value, values) {
        const char *text = sp_json_string(sp_json_at(value, 0));
        uint64_t start;
        uint64_t end;
        if (sp_json_count(value) != 3 || !text || !sp_json_u64(sp_json_at(value, 1), &start) ||
            !sp_json_u64(sp_json_at(value, 2), &end))
            return malformed(error, "axes");
        sp_job_set_value(job, axis++, (SpAxisValue){g_strdup(text), start, end});
    }
    return true;
}

bool sp_baseline_add_run(SpBaseline *baseline, const SpJson *entry, const SpBaselineShared *shared,
                         GError **error)
{
    const char *name = sp_json_string(sp_json_get(entry, "job"));
    if (!name)
        return malformed(error, "job");
    SpJob *job = sp_job_new(g_strdup(name), g_strdup(""));
    g_ptr_array_add(baseline->jobs->jobs, job);
    SpRow *row = sp_results_add_run(baseline->stored, job);
    g_hash_table_insert(baseline->by_job, job, row);

    uint64_t n_dumps;
    row->record->n_dumps = sp_json_u64(sp_json_get(entry, "dumps"), &n_dumps) ? n_dumps : 0;
    row->record->weight = sp_json_number(sp_json_get(entry, "weight"));
    double weight = sp_value_to_double(row->record->weight);
    if (sp_json_get(entry, "weight") && !(isfinite(weight) && weight >= 0))
        return malformed(error, "weight");
    read_config(entry, shared, row->record);
    read_time_stats(entry, shared->texts, row->record);
    if (sp_json_get(entry, "stats"))
        row->faults[SP_FROM_STATS] = (SpFault){0};
    g_autoptr(GArray) cells = sp_new_cells();
    Run run = {baseline->stored->measures, row, cells};
    if (!read_axes(entry, job, error) ||
        !read_numbers(&run, entry, "stats", SP_FAMILY_STAT, shared->units, error) ||
        !read_profile(&run, entry, error))
        return false;
    sp_row_add_cells(row, cells);
    return true;
}

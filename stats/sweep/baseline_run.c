#include "stats/sweep/baseline_run.h"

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

/* Leaves `*list` NULL if there is no such member. `units` may be NULL. */
static bool read_measures(const SpJson *owner, const char *key, GHashTable *units,
                          SpMeasures *measures, GArray **list, GError **error)
{
    const SpJson *members = sp_json_get(owner, key);
    if (!sp_json_is(members, SP_JSON_OBJECT))
        return !members || malformed(error, key);
    *list = sp_measure_array_new(sp_json_count(members));
    SP_JSON_EACH (member, members) {
        SpValue value = value_of(member);
        if (sp_value_is_absent(value))
            return sp_fail(error, "the value of '%s' is not a number", member->key);
        const char *unit = units ? g_hash_table_lookup(units, member->key) : NULL;
        sp_measures_append(measures, *list, member->key, unit, value);
    }
    return true;
}

static bool read_symbols(const SpJson *profile, SpMeasures *measures, SpMeasuredRun *run,
                         GError **error)
{
    const SpJson *symbols = sp_json_get_as(profile, "symbols", SP_JSON_ARRAY);
    if (!symbols)
        return malformed(error, "symbols");
    run->symbols = sp_measure_array_new(sp_json_count(symbols));
    SP_JSON_EACH (symbol, symbols) {
        const char *name = sp_json_string(sp_json_at(symbol, 0));
        const char *file = sp_json_string(sp_json_at(symbol, 1));
        SpValue cost = value_of(sp_json_at(symbol, 2));
        if (sp_json_count(symbol) != 3 || !name || !file || sp_value_is_absent(cost))
            return malformed(error, "symbols");
        sp_measures_append(measures, run->symbols, name, file, cost);
    }
    return true;
}

static bool read_profile(const SpJson *entry, SpMeasures *measures, SpMeasuredRun *run,
                         GError **error)
{
    const SpJson *profile = sp_json_get(entry, "profile");
    if (!profile)
        return true;
    const char *metric = sp_json_string(sp_json_get(profile, "metric"));
    const char *unit = sp_json_string(sp_json_get(profile, "unit"));
    run->cpus = sp_baseline_texts(sp_json_get(profile, "cpus"));
    run->total = value_of(sp_json_get(profile, "total"));
    if (!metric || !unit || !run->cpus || !isfinite(sp_value_to_double(run->total)))
        return malformed(error, "profile");
    run->metric.name = g_strdup(metric);
    run->metric.unit = g_strdup(unit);
    return read_measures(profile, "categories", NULL, measures, &run->categories, error) &&
           read_measures(profile, "own_categories", NULL, measures, &run->own_categories, error) &&
           read_symbols(profile, measures, run, error);
}

/* Those of `members` that are strings, and that `overrides` (may be NULL) doesn't mention. */
static void add_settings(const SpJson *members, const SpJson *overrides, SpMeasures *measures,
                         GArray *settings)
{
    g_autoptr(GHashTable) overridden = sp_baseline_index(overrides);
    SP_JSON_EACH (member, members) {
        if (!sp_json_string(member) || g_hash_table_contains(overridden, member->key))
            continue;
        SpSetting setting = {.name = sp_measures_intern(measures, member->key)};
        setting.value = sp_measures_intern(measures, member->text);
        g_array_append_val(settings, setting);
    }
}

static void read_config(const SpJson *entry, const SpJson *base, SpMeasures *measures,
                        SpMeasuredRun *run)
{
    const SpJson *own = sp_json_get_as(entry, "config", SP_JSON_OBJECT);
    if (!own || !sp_json_is(base, SP_JSON_OBJECT))
        return;
    run->settings = g_array_new(false, false, sizeof(SpSetting));
    add_settings(base, own, measures, run->settings);
    add_settings(own, NULL, measures, run->settings);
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

bool sp_baseline_add_run(const SpJson *entry, const SpBaselineShared *shared, SpJobSet *jobs,
                         SpMeasures *measures, GError **error)
{
    const char *name = sp_json_string(sp_json_get(entry, "job"));
    if (!name)
        return malformed(error, "job");
    SpJob *job = sp_job_new(g_strdup(name), g_strdup(""));
    g_ptr_array_add(jobs->jobs, job);
    SpMeasuredRun *run = sp_measures_of(measures, job);
    uint64_t n_dumps;
    run->n_dumps = sp_json_u64(sp_json_get(entry, "dumps"), &n_dumps) ? n_dumps : 0;
    read_config(entry, shared->base_config, measures, run);
    return read_axes(entry, job, error) &&
           read_measures(entry, "stats", shared->units, measures, &run->stats, error) &&
           read_profile(entry, measures, run, error);
}

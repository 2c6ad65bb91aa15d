#include "jobs/lookup.h"

#include "util/number.h"

struct SpJobLookup {
    const SpJobSet *set;
    GPtrArray *fields;
    GPtrArray *values;
    uint64_t by_name;   /* the axes that must agree, as bits */
    uint64_t by_config; /* those that decide among several */
    bool has_name_axes; /* if not, those from config.ini must agree in any case */
    GHashTable *jobs;   /* a key → an array of the jobs that have it */
};

/* 16kB is 16384, as for --where. */
static void append_value(GString *key, const char *text)
{
    double bytes;
    char digits[SP_NUMBER_SIZE];
    bool is_size = g_str_has_suffix(text, "B") && sp_parse_size(sp_span_of(text), &bytes);
    g_string_append(key, is_size ? sp_format_fixed(digits, bytes, 0) : text);
    g_string_append_c(key, '\n');
}

/* What `asker` wants for a condition; NULL if it lacks the $name. */
static const char *wanted_value(const SpJobLookup *lookup, const SpJob *asker, guint condition)
{
    const char *value = lookup->values->pdata[condition];
    if (value[0] != '$')
        return value;
    const char *own = sp_job_field(lookup->set, asker, value + 1);
    return own && *own ? own : NULL;
}

/* The key that `job` has, or if it `asks`, the one that it wants. NULL if a part is lacking. */
static char *key_of(const SpJobLookup *lookup, const SpJob *job, bool asks)
{
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < lookup->fields->len; i++) {
        const char *value = asks ? wanted_value(lookup, job, i)
                                 : sp_job_field(lookup->set, job, lookup->fields->pdata[i]);
        if (!value)
            return NULL;
        append_value(key, value);
    }
    for (guint axis = 0; axis < lookup->set->axes->len; axis++) {
        if (lookup->by_name >> axis & 1)
            append_value(key, sp_job_value(job, axis));
    }
    return g_string_free(g_steal_pointer(&key), false);
}

static void index_jobs(SpJobLookup *lookup, const GPtrArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        g_autofree char *key = key_of(lookup, jobs->pdata[i], false);
        GPtrArray *alike = key ? g_hash_table_lookup(lookup->jobs, key) : NULL;
        if (key && !alike) {
            alike = g_ptr_array_new();
            g_hash_table_insert(lookup->jobs, g_steal_pointer(&key), alike);
        }
        if (alike)
            g_ptr_array_add(alike, jobs->pdata[i]);
    }
}

static bool add_condition(SpJobLookup *lookup, SpSpan line, GError **error)
{
    SpSpan name = sp_span_take(&line, '=');
    char *field = g_strndup(name.data, name.length);
    g_ptr_array_add(lookup->fields, field);
    g_ptr_array_add(lookup->values, g_strdup_printf("%.*s", (int)line.length, line.data));

    guint axis;
    if (sp_job_set_find_axis(lookup->set, field, &axis, NULL)) {
        lookup->by_name &= ~(UINT64_C(1) << axis);
        lookup->by_config &= ~(UINT64_C(1) << axis);
    } else if (g_str_equal(field, "job")) {
        lookup->by_name = lookup->by_config = 0;
    } else {
        return sp_job_set_find_axis(lookup->set, field, &axis, error);
    }
    return true;
}

static void free_jobs(void *jobs)
{
    g_ptr_array_unref(jobs);
}

SpJobLookup *sp_job_lookup_new(const SpJobSet *set, const char *conditions, GError **error)
{
    SpJobLookup *lookup = g_new(SpJobLookup, 1);
    *lookup = (SpJobLookup){
        set, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
        .jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_jobs)};
    for (guint axis = 0; axis < set->axes->len; axis++)
        *(sp_job_set_axis(set, axis)->config_key ? &lookup->by_config : &lookup->by_name) |=
            UINT64_C(1) << axis;
    lookup->has_name_axes = lookup->by_name != 0;
    for (SpSpan rest = sp_span_of(conditions); rest.length;) {
        if (!add_condition(lookup, sp_span_take(&rest, '\n'), error)) {
            sp_job_lookup_free(lookup);
            return NULL;
        }
    }
    index_jobs(lookup, set->jobs);
    index_jobs(lookup, set->set_aside);
    return lookup;
}

void sp_job_lookup_free(SpJobLookup *lookup)
{
    g_ptr_array_unref(lookup->fields);
    g_ptr_array_unref(lookup->values);
    g_hash_table_unref(lookup->jobs);
    g_free(lookup);
}

static bool agree_on(const SpJob *a, const SpJob *b, uint64_t axes)
{
    for (guint axis = 0; axis < a->n_values; axis++) {
        if ((axes >> axis & 1) && !g_str_equal(sp_job_value(a, axis), sp_job_value(b, axis)))
            return false;
    }
    return true;
}

const SpJob *sp_job_look_up(const SpJobLookup *lookup, const SpJob *asker, GError **error)
{
    g_autofree char *key = key_of(lookup, asker, true);
    const GPtrArray *alike = key ? g_hash_table_lookup(lookup->jobs, key) : NULL;
    if (alike && alike->len == 1 && lookup->has_name_axes)
        return alike->pdata[0];
    const SpJob *found = NULL;
    for (guint i = 0; alike && i < alike->len; i++) {
        const SpJob *job = alike->pdata[i];
        if (!agree_on(job, asker, lookup->by_config))
            continue;
        if (found) {
            sp_fail(error,
                    "both '%s' and '%s' fit for the job '%s'; tell them apart with --pattern or "
                    "--config",
                    found->name, job->name, asker->name);
            return NULL;
        }
        found = job;
    }
    return found;
}

char *sp_job_lookup_describe(const SpJobLookup *lookup, const SpJob *asker)
{
    g_autoptr(GString) text = g_string_new("no job has ");
    for (guint i = 0; i < lookup->fields->len; i++) {
        const char *value = wanted_value(lookup, asker, i);
        if (!value)
            return NULL;
        g_string_append_printf(text, "%s%s=%s", i ? ", " : "",
                               (const char *)lookup->fields->pdata[i], value);
    }
    g_string_append_printf(text, " and otherwise agrees with '%s'", asker->name);
    return g_string_free(g_steal_pointer(&text), false);
}

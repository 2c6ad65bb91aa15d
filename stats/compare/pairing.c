#include "stats/compare/pairing.h"

#include "util/escape.h"

/* The repeats of one experiment. */
typedef struct {
    char *name;
    GPtrArray *jobs;
    bool is_paired;
} Experiment;

static void free_experiment(void *data)
{
    Experiment *experiment = data;
    g_ptr_array_unref(experiment->jobs);
    g_free(experiment->name);
    g_free(experiment);
}

/* As it is printed, which is how a saved baseline has it. */
static char *experiment_name(const SpJob *job, uint64_t repeat_axes)
{
    g_autofree char *name = repeat_axes ? sp_job_name_without(job, repeat_axes) : NULL;
    GString *printed = g_string_new(NULL);
    sp_escape_terminal(printed, name ? name : job->name);
    return g_string_free(printed, false);
}

/* In job order. `set` may be NULL. */
static GPtrArray *find_experiments(const SpJobSet *set)
{
    GPtrArray *experiments = g_ptr_array_new_with_free_func(free_experiment);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; set && i < set->jobs->len; i++) {
        SpJob *job = sp_job_set_job(set, i);
        g_autofree char *name = experiment_name(job, sp_job_set_repeat_axes(set));
        Experiment *experiment = g_hash_table_lookup(by_name, name);
        if (!experiment) {
            experiment = g_new(Experiment, 1);
            *experiment = (Experiment){.name = g_steal_pointer(&name), .jobs = g_ptr_array_new()};
            g_ptr_array_add(experiments, experiment);
            g_hash_table_insert(by_name, experiment->name, experiment);
        }
        g_ptr_array_add(experiment->jobs, job);
    }
    return experiments;
}

/* One of the two may be NULL. */
static void add_pair(SpComparison *comparison, Experiment *base, const Experiment *new,
                     const SpJobSet *axes)
{
    SpPair *pair = sp_comparison_add_pair(comparison, g_strdup((new ? new : base)->name), axes);
    if (new)
        g_ptr_array_extend(pair->jobs[SP_NEW], new->jobs, NULL, NULL);
    if (base) {
        g_ptr_array_extend(pair->jobs[SP_BASE], base->jobs, NULL, NULL);
        base->is_paired = true;
    }
}

void sp_pair_by_name(SpComparison *comparison, const SpJobSet *base)
{
    g_autoptr(GPtrArray) bases = find_experiments(base);
    g_autoptr(GPtrArray) news = find_experiments(comparison->jobs);
    comparison->has_base = base != NULL;
    if (bases->len == 1 && news->len == 1) {
        add_pair(comparison, bases->pdata[0], news->pdata[0], comparison->jobs);
        return;
    }

    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < bases->len; i++) {
        Experiment *experiment = bases->pdata[i];
        g_hash_table_insert(by_name, experiment->name, experiment);
    }
    for (guint i = 0; i < news->len; i++) {
        const Experiment *new = news->pdata[i];
        Experiment *partner = g_hash_table_lookup(by_name, new->name);

        /* A run at the top of its directory is named after that, so differently on each side. */
        if (!partner && base && base->name && g_strcmp0(new->name, comparison->jobs->name) == 0)
            partner = g_hash_table_lookup(by_name, base->name);
        add_pair(comparison, partner, new, comparison->jobs);
    }
    for (guint i = 0; i < bases->len; i++) {
        Experiment *experiment = bases->pdata[i];
        if (!experiment->is_paired)
            add_pair(comparison, experiment, NULL, base);
    }
}

typedef struct {
    guint axis;
    const char *value;
    uint64_t matched; /* a bit for each axis that partners agree on */
} Baseline;

static bool find_matched_axes(const SpJobSet *set, const char *match, Baseline *baseline,
                              GError **error)
{
    for (guint axis = 0; !match && axis < set->axes->len; axis++) {
        const SpAxis *other = sp_job_set_axis(set, axis);
        if (axis != baseline->axis && !other->repeat && !other->config_key)
            baseline->matched |= UINT64_C(1) << axis;
    }
    g_auto(GStrv) names = g_strsplit(match ? match : "", ",", -1);
    for (char **name = names; *name; name++) {
        guint axis;
        if (!sp_job_set_find_axis(set, *name, &axis, error))
            return false;
        if (axis == baseline->axis || sp_job_set_axis(set, axis)->repeat)
            return sp_fail(error, "--match can't name '%s', the axis of the baseline or of repeats",
                           *name);
        baseline->matched |= UINT64_C(1) << axis;
    }
    return true;
}

static bool parse_baseline(const SpJobSet *set, const char *text, Baseline *baseline,
                           GError **error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return sp_fail(error,
                       "--baseline takes AXIS=VALUE, not '%s'; a saved baseline or a directory "
                       "of runs is the first operand",
                       text);
    g_autofree char *name = g_strndup(text, (size_t)(equals - text));
    baseline->value = equals + 1;
    if (!sp_job_set_find_axis(set, name, &baseline->axis, error))
        return false;
    return !sp_job_set_axis(set, baseline->axis)->repeat ||
           sp_fail(error, "--baseline can't use '%s', whose values are repeats", name);
}

static bool is_baseline(const Baseline *baseline, const Experiment *experiment)
{
    return sp_axis_value_matches(sp_job_value(experiment->jobs->pdata[0], baseline->axis),
                                 baseline->value);
}

static char *partner_key(const Baseline *baseline, const Experiment *experiment)
{
    const SpJob *job = experiment->jobs->pdata[0];
    GString *key = g_string_new(NULL);
    for (guint axis = 0; axis < job->n_values; axis++) {
        const char *value = sp_job_value(job, axis);
        if (baseline->matched >> axis & 1)
            g_string_append_printf(key, "%zu:%s", strlen(value), value);
    }
    return g_string_free(key, false);
}

static bool index_baselines(const Baseline *baseline, const GPtrArray *experiments,
                            GHashTable *by_key, GError **error)
{
    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        if (!is_baseline(baseline, experiment))
            continue;
        g_autofree char *key = partner_key(baseline, experiment);
        const Experiment *rival = g_hash_table_lookup(by_key, key);
        if (rival)
            return sp_fail(error,
                           "both '%s' and '%s' could be one job's baseline; tell them apart with "
                           "--match or --where, or group them with --repeat",
                           rival->name, experiment->name);
        g_hash_table_insert(by_key, g_steal_pointer(&key), experiment);
    }
    return true;
}

bool sp_pair_along_axis(SpComparison *comparison, const char *text, const char *match,
                        GError **error)
{
    const SpJobSet *set = comparison->jobs;
    g_autoptr(GPtrArray) experiments = find_experiments(set);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Baseline baseline = {0};
    if (!parse_baseline(set, text, &baseline, error) ||
        !find_matched_axes(set, match, &baseline, error) ||
        !index_baselines(&baseline, experiments, by_key, error))
        return false;
    if (g_hash_table_size(by_key) == 0)
        return sp_fail(error, "--baseline: no job has %s; the first one's value is '%s'", text,
                       sp_job_value(sp_job_set_job(set, 0), baseline.axis));
    if (g_hash_table_size(by_key) == experiments->len)
        return sp_fail(error, "--baseline: every job has %s, so there is nothing to compare", text);

    comparison->has_base = true;
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];
        g_autofree char *key = partner_key(&baseline, experiment);
        if (!is_baseline(&baseline, experiment))
            add_pair(comparison, g_hash_table_lookup(by_key, key), experiment, set);
    }
    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        if (is_baseline(&baseline, experiment) && !experiment->is_paired)
            add_pair(comparison, experiment, NULL, set);
    }
    return true;
}

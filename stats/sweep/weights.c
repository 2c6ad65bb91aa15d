#include "stats/sweep/weights.h"

#include "jobs/template.h"
#include "stats/format/simpoint/job_weights.h"
#include "stats/format/simpoint/weight_file.h"
#include "stats/sweep/weight_keys.h"
#include "util/text.h"

static GHashTable *weights_on_axis(const SpJobSet *jobs, guint axis, GError **error)
{
    g_autoptr(GHashTable) weights = sp_job_weights_new();
    for (guint i = 0; i < jobs->jobs->len; i++) {
        const SpJob *job = sp_job_set_job(jobs, i);
        const char *value = sp_job_value(job, axis);
        if (!sp_job_weights_add(weights, job->name, sp_span_of(value))) {
            sp_fail(error, "--weights: the job '%s' has %s=%s, which is no weight", job->name,
                    sp_job_set_axis(jobs, axis)->name, value);
            return NULL;
        }
    }
    return g_steal_pointer(&weights);
}

static void free_source(void *data)
{
    SpWeightSource *source = data;
    sp_weight_file_free(source->file);
    g_ptr_array_unref(source->jobs);
    g_free(source->path);
    g_free(source);
}

static SpWeightSource *open_source(const char *path, const char *typed, GError **error)
{
    if (g_str_equal(path, typed) && !g_str_equal(path, "-") &&
        !g_file_test(path, G_FILE_TEST_EXISTS)) {
        sp_fail(error, "--weights: '%s' is no file and no axis", path);
        return NULL;
    }
    SpWeightFile *file = sp_weight_file_read(path, error);
    if (!file)
        return NULL;
    SpWeightSource *source = g_new(SpWeightSource, 1);
    *source = (SpWeightSource){g_strdup(path), file, g_ptr_array_new()};
    return source;
}

/* Each file that `typed` stands for, with the jobs that it weighs. */
static GPtrArray *open_sources(const char *typed, const SpJobSet *jobs, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(free_source);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_literal = g_file_test(typed, G_FILE_TEST_EXISTS);
    for (guint i = 0; i < jobs->jobs->len; i++) {
        SpJob *job = sp_job_set_job(jobs, i);
        g_autofree char *path =
            is_literal ? g_strdup(typed) : sp_template_fill(typed, jobs, job, error);
        if (!path)
            return NULL;
        SpWeightSource *source = g_hash_table_lookup(by_path, path);
        if (!source) {
            source = open_source(path, typed, error);
            if (!source)
                return NULL;
            g_ptr_array_add(sources, source);
            g_hash_table_insert(by_path, source->path, source);
        }
        g_ptr_array_add(source->jobs, job);
    }
    return g_steal_pointer(&sources);
}

/* The first, in natural order, of the jobs that the file weighs and that don't exist. */
static const char *add_unrun(GHashTable *weights, const SpWeightSource *source,
                             const SpJobSet *jobs)
{
    const char *unrun = NULL;
    GHashTableIter rows;
    void *name;
    g_hash_table_iter_init(&rows, source->file->tables[0]);
    while (g_hash_table_iter_next(&rows, &name, NULL)) {
        if (!g_hash_table_contains(weights, name) && !g_hash_table_contains(jobs->left_out, name) &&
            (!unrun || sp_natural_compare(name, unrun) < 0))
            unrun = name;
    }
    if (!unrun)
        return NULL;
    char *kept = g_strdup(unrun);
    g_hash_table_insert(weights, kept, g_new0(double, 1));
    return kept;
}

GHashTable *sp_weights_of_jobs(const char *typed, const SpJobSet *jobs, uint64_t *point_axis,
                               const char **unrun, GError **error)
{
    *point_axis = 0;
    *unrun = NULL;
    guint axis;
    if (sp_job_set_find_axis(jobs, typed, &axis, NULL)) {
        *point_axis = UINT64_C(1) << axis;
        return weights_on_axis(jobs, axis, error);
    }
    g_autoptr(GPtrArray) sources = open_sources(typed, jobs, error);
    GHashTable *weights = sources ? sp_match_weights(sources, jobs, point_axis, error) : NULL;
    if (!weights)
        return NULL;
    const SpWeightSource *first = sources->pdata[0];
    if (sources->len == 1 && first->file->is_csv && !*point_axis &&
        g_hash_table_contains(first->file->tables[0], sp_job_set_job(jobs, 0)->name))
        *unrun = add_unrun(weights, first, jobs);
    return weights;
}

#include "stats/reduce/reduce.h"

#include "stats/reduce/cluster.h"
#include "util/output.h"

SpJobSet *sp_one_run_of(char **traces, GError **error)
{
    if (!traces[0]) {
        sp_fail(error, "--one-run needs the paths of the run's traces");
        return NULL;
    }
    SpJob *job = sp_job_new(g_strdup(traces[0]), g_path_get_dirname(traces[0]));
    job->is_file = job->files.scanned = true;
    job->files.paths[SP_FILE_PROFILE] = g_strdupv(traces);
    SpJobSet *jobs = sp_job_set_new();
    g_ptr_array_add(jobs->jobs, job);
    return jobs;
}

/* Two runs in one directory would write the same files. */
static bool check_directories(const SpJobSet *jobs, GError **error)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < jobs->jobs->len; i++) {
        SpJob *job = sp_job_set_job(jobs, i);
        g_autofree char *directory = g_canonicalize_filename(job->dir, NULL);
        const SpJob *other = g_hash_table_lookup(owners, directory);
        if (other && (job->is_file || other->is_file))
            return sp_fail(error,
                           "'%s' and '%s' would write their files in the same directory; use "
                           "--out-dir, or --one-run if they are traces of one simulation",
                           other->name, job->name);
        g_hash_table_insert(owners, g_steal_pointer(&directory), job);
    }
    return true;
}

static bool reduce_here(const SpReduceRequest *request, const SpJobSet *jobs, GError **error)
{
    g_auto(SpReducePass) pass = {0};
    sp_reduce_pass_run(&pass, request->dry_run ? SP_PASS_PLAN : SP_PASS_REDUCE, request, jobs);
    for (size_t i = 0; i < pass.count; i++) {
        const SpReduction *reduction = &pass.reductions[i];
        for (guint j = 0; reduction->state == SP_REDUCE_NEEDED && j < reduction->traces->len; j++)
            sp_print_written(reduction->traces->pdata[j]);
    }
    sp_reduce_pass_summarize(&pass);
    return sp_reduce_pass_judge(&pass, request->strict, error);
}

bool sp_reduce(const SpReduceRequest *request, SpJobSet *jobs, GError **error)
{
    if (!request->out_dir && !check_directories(jobs, error))
        return false;
    return request->cluster.wanted ? sp_reduce_on_cluster(request, jobs, error)
                                   : reduce_here(request, jobs, error);
}

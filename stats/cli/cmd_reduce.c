/* stats-profile reduce: huge traces to small profile.<cpu>.dat files, here or on Slurm. */
#include "stats/cli/command.h"
#include "stats/cli/profile_writers.h"
#include "stats/cli/reduce_cluster.h"
#include "stats/format/stamp.h"

static bool chooses_runs(const SpJobQuery *query)
{
    return query->job_file || query->pattern || query->config || query->repeat || query->where ||
           query->include || query->exclude || query->globs.profile;
}

static bool check_usage(const SpReduceOptions *options, GError **error)
{
    if (!options->slurm &&
        (options->wait || options->sbatch || options->max_tasks.given || options->log_dir))
        return sp_fail(error, "--wait, --sbatch, --max-tasks and --log-dir need --slurm");
    if (options->wait && options->dry_run)
        return sp_fail(error, "--dry-run submits nothing to --wait for; give one of them");
    if (options->max_tasks.given && options->max_tasks.value == 0)
        return sp_fail(error, "--max-tasks must be at least 1");
    if (options->one_run && (chooses_runs(&options->runs.query) || options->source.files))
        return sp_fail(error, "--one-run takes the paths of traces, and no flag that chooses runs");
    if (options->runs.dump)
        return sp_fail(error, "--dump chooses among statistics; for a part of a trace, use "
                              "--from-tick and --to-tick");
    g_autoptr(SpOrigin) readable_binaries = sp_origin_for_options(&options->source.read, error);
    return readable_binaries;
}

static SpJobSet *one_run_of(char **traces, GError **error)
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

static bool reduce_here(const SpReduceOptions *options, const SpJobSet *jobs, GError **error)
{
    g_auto(SpReducePass) pass = {0};
    sp_reduce_pass_run(&pass, options->dry_run ? SP_PASS_PLAN : SP_PASS_REDUCE, options, jobs);
    for (size_t i = 0; i < pass.count; i++) {
        const SpReduction *reduction = &pass.reductions[i];
        for (guint j = 0; reduction->state == SP_REDUCE_NEEDED && j < reduction->traces->len; j++)
            sp_print_written(reduction->traces->pdata[j]);
    }
    sp_reduce_pass_summarize(&pass);
    return sp_reduce_pass_judge(&pass, options->runs.strict, error);
}

static int run(void *data, char **paths, GError **error)
{
    const SpReduceOptions *options = data;
    if (!check_usage(options, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpJobSet) jobs =
        options->one_run ? one_run_of(paths, error)
                         : sp_load_profile_jobs(&options->runs, &options->source, paths, error);
    g_auto(SpProfileRequest) checked = {0};
    if (!jobs || !sp_make_profile_request(&checked, &options->source, jobs, false, error) ||
        (!options->out_dir && !check_directories(jobs, error)))
        return SP_EXIT_ERROR;
    if (jobs->globs.profile)
        sp_say("note: other commands read the reduced files only once the glob '%s' is left out",
               jobs->globs.profile);
    return sp_exit_status(options->slurm ? sp_reduce_on_cluster(options, jobs, error)
                                         : reduce_here(options, jobs, error));
}

#define AT(field) offsetof(SpReduceOptions, field)

static const SpFlag reduce_flags[] = {
    {"out-dir", 0, SP_FLAG_TEXT, AT(out_dir), "DIR",
     "Write under DIR/<job>/, not beside the traces; for one file or pipe, in DIR itself"},
    {"force", 0, SP_FLAG_SWITCH, AT(force), NULL, "Also reduce the runs that are up to date"},
    {"dry-run", 0, SP_FLAG_SWITCH, AT(dry_run), NULL,
     "Only list the traces that would be read; with --slurm, print the script"},
    {"one-run", 0, SP_FLAG_SWITCH, AT(one_run), NULL, "The paths are the traces of a single run"},
    {0},
};

static const SpFlag format_flags[] = {
    {"from", 0, SP_FLAG_TEXT, AT(source.read.format), "FORMAT",
     "The input's format (default: recognised by content)"},
    {0},
};

static const SpFlag slurm_flags[] = {
    {"slurm", 0, SP_FLAG_SWITCH, AT(slurm), NULL, "Submit the runs that need it as one array job"},
    {"wait", 0, SP_FLAG_SWITCH, AT(wait), NULL, "Show the job's progress, and return its outcome"},
    {"sbatch", 0, SP_FLAG_LIST, AT(sbatch), "ARGS",
     "More arguments for sbatch, as in '--partition=long --account=arch'"},
    {"max-tasks", 0, SP_FLAG_COUNT, AT(max_tasks), "N",
     "The most tasks in the array (default: the cluster's limit)"},
    {"log-dir", 0, SP_FLAG_TEXT, AT(log_dir), "DIR",
     "Where failed tasks leave their logs (default: the current directory)"},
    {0},
};

static const SpFlagGroup groups[] = {
    {"Reducing", reduce_flags, 0},
    {SP_PROFILE_FLAGS_TITLE, sp_file_flags, AT(source)},
    {SP_PROFILE_FLAGS_TITLE, format_flags, 0},
    {SP_PROFILE_FLAGS_TITLE, sp_trace_flags, AT(source)},
    {"On a Slurm cluster", slurm_flags, 0},
    {SP_RUN_FLAGS_TITLE, sp_run_flags, AT(runs)},
    {0},
};

static const SpExample examples[] = {
    {"reduce m5out/", "Write m5out/profile.<cpu>.dat"},
    {"reduce - --out-dir m5out < fifo", "While gem5 runs, with no trace on disk"},
    {"reduce -j jobs.yaml --slurm --wait", "A whole sweep, as one array job"},
    {0},
};

const SpCommand sp_reduce_command = {
    .name = "reduce",
    .summary = "Turn huge traces into small profile.<cpu>.dat files, here or on Slurm",
    .operands = "[PATH...]",
    .description = "Reads each run's trace once, and keeps every metric, call count and line cost "
                   "in a file for each CPU, which the other commands then read in its place. Runs "
                   "that are up to date are skipped, and a file that it didn't write is never "
                   "replaced. A PATH may be a FIFO, or - for standard input.",
    .examples = examples,
    .groups = groups,
    .options_size = sizeof(SpReduceOptions),
    .run = run,
};

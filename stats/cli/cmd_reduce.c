/* stats-profile reduce: huge traces to small profile.<cpu>.dat files, here or on Slurm. */
#include "stats/cli/command.h"
#include "stats/cli/profile_flags.h"
#include "stats/format/stamp.h"
#include "stats/reduce/reduce.h"

typedef struct {
    SpRunFlags runs;
    SpProfileFlags source;
    SpReduceRequest request;
} Options;

static bool check_usage(const Options *options, const SpGivenFlags *given, GError **error)
{
    const SpClusterRequest *cluster = &options->request.cluster;
    const SpFlagRule rules[] = {
        {cluster->wanted, .names = "wait sbatch max-tasks log-dir", .reason = "needs --slurm"},
        {!options->request.is_whole_run,
         .names = "file jobfile pattern config repeat where include exclude profile-files "
                  "stats-files each-file join",
         .reason = "chooses runs, and --one-run takes only the paths of traces"},
        {0},
    };
    if (!sp_check_flag_rules(given, rules, error) ||
        !sp_check_run_flags(given, &options->runs, (SpRunUse){0}, error))
        return false;
    if (cluster->wait && options->request.dry_run)
        return sp_fail(error, "--dry-run submits nothing to --wait for; give one of them");
    if (cluster->max_tasks.given && cluster->max_tasks.value == 0)
        return sp_fail(error, "--max-tasks must be at least 1");
    g_autoptr(SpOrigin) readable_binaries = sp_origin_for_options(&options->source.read, error);
    return readable_binaries;
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    const Options *options = data;
    if (!check_usage(options, line->given, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpJobSet) jobs =
        options->request.is_whole_run
            ? sp_one_run_of(line->operands, error)
            : sp_load_profile_jobs(&options->runs, &options->source, line->operands, error);
    g_auto(SpProfileRequest) checked = {0};
    if (!jobs || !sp_make_profile_request(&checked, &options->source, jobs, false, error))
        return SP_EXIT_ERROR;

    SpReduceRequest request = options->request;
    request.read = checked.read;
    request.strict = options->runs.strict;
    request.threads = sp_query_threads(&options->runs.query);
    request.cluster.cpus_per_task = options->runs.query.threads.value;
    return sp_exit_status(sp_reduce(&request, jobs, error));
}

#define AT(field) offsetof(Options, field)

static const SpFlag reduce_flags[] = {
    {"out-dir", 0, SP_FLAG_TEXT, AT(request.out_dir), "DIR",
     "Write under DIR/<job>/, not beside the traces; for one file or pipe, in DIR itself"},
    {"force", 0, SP_FLAG_SWITCH, AT(request.force), NULL,
     "Also reduce the runs that are up to date"},
    {"dry-run", 0, SP_FLAG_SWITCH, AT(request.dry_run), NULL,
     "Only list the traces that would be read; with --slurm, print the script"},
    {"one-run", 0, SP_FLAG_SWITCH, AT(request.is_whole_run), NULL,
     "The paths are the traces of a single run"},
    {0},
};

static const SpFlag format_flags[] = {
    {"from", 0, SP_FLAG_TEXT, AT(source.read.format), "FORMAT",
     "The input's format (default: recognised by content)"},
    {"split", 0, SP_FLAG_TEXT, AT(source.read.split), "task|mode",
     "A file for each guest task, or for each mode of each CPU"},
    {0},
};

static const SpFlag slurm_flags[] = {
    {"slurm", 0, SP_FLAG_SWITCH, AT(request.cluster.wanted), NULL,
     "Submit the runs that need it as one array job"},
    {"wait", 0, SP_FLAG_SWITCH, AT(request.cluster.wait), NULL,
     "Show the job's progress, and return its outcome"},
    {"sbatch", 0, SP_FLAG_LIST, AT(request.cluster.sbatch), "ARGS",
     "More arguments for sbatch, as in '--partition=long --account=arch'"},
    {"max-tasks", 0, SP_FLAG_COUNT, AT(request.cluster.max_tasks), "N",
     "The most tasks in the array (default: the cluster's limit)"},
    {"log-dir", 0, SP_FLAG_TEXT, AT(request.cluster.log_dir), "DIR",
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
    .common_flags = "jobfile out-dir binary slurm",
    .options_size = sizeof(Options),
    .run = run,
};

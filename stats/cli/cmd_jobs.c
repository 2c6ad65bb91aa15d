/* stats-profile jobs: lists the jobs, their axes and their files, or audits them. */
#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/run_flags.h"
#include "stats/sweep/audit_runs.h"
#include "stats/view/audit_tables.h"
#include "stats/view/job_list.h"

typedef struct {
    SpRunFlags runs;
    SpOutputFlags output;
    bool audit;
} Options;

static bool list_jobs(const Options *options, const SpJobSet *jobs, GError **error)
{
    guint n_failed;
    g_autoptr(SpTable) table = sp_job_list_table(jobs, &n_failed);
    if (!sp_print_table(table, &options->output, error))
        return false;
    if (options->runs.strict && n_failed)
        return sp_fail(error, "--strict: %u of %u runs are missing or empty", n_failed,
                       jobs->jobs->len);
    return true;
}

static bool audit_jobs(const Options *options, const SpJobSet *jobs, GError **error)
{
    g_autoptr(SpAudit) audit =
        sp_audit_runs(sp_sweep_for(&options->runs, jobs), options->runs.dump, error);
    if (!audit)
        return false;
    g_autoptr(GPtrArray) tables = sp_audit_tables(audit, sp_output_is_text(&options->output));
    return sp_print_tables((const SpTable *const *)tables->pdata, tables->len, &options->output,
                           error);
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    const Options *options = data;
    const SpFlagRule rules[] = {
        {options->audit, .names = "dump", .reason = "is for the results that --audit compares"},
        {!options->audit, .names = "system",
         .reason = "has no effect on --audit, which is of whole runs"},
        {0},
    };
    SpRunUse use = {.reads_stats = true, .uses_axes = true};
    if (!sp_check_flag_rules(line->given, rules, error) ||
        !sp_check_run_flags(line->given, &options->runs, use, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpJobSet) jobs = sp_load_jobs(&options->runs, line->operands, error);
    if (jobs && options->audit)
        return sp_exit_status(audit_jobs(options, jobs, error));
    return sp_exit_status(jobs && list_jobs(options, jobs, error));
}

static const SpFlag own_flags[] = {
    {"system", 0, SP_FLAG_TEXT, offsetof(Options, runs.query.system), "NAME",
     "In place of the job file's system"},
    {0},
};

static const SpFlag audit_flags[] = {
    {"audit", 0, SP_FLAG_SWITCH, offsetof(Options, audit), NULL,
     "List the parameters that vary, and the jobs whose configuration or results are identical"},
    {0},
};

static const SpFlagGroup groups[] = {
    {"Checking a sweep", audit_flags, 0},
    {SP_RUN_FLAGS_TITLE, sp_run_flags, offsetof(Options, runs)},
    {SP_RUN_FLAGS_TITLE, own_flags, 0},
    {SP_OUTPUT_FLAGS_TITLE, sp_output_flags, offsetof(Options, output)},
    {0},
};

static const SpExample examples[] = {
    {"jobs -j jobs.yaml", "The jobs of a job file, and which of them have results"},
    {"jobs results/ --pattern '{bench}_l1d{l1d}'", "Try a pattern on the runs in a directory"},
    {"jobs results/ --audit", "Find the options that never reached the simulator"},
    {0},
};

const SpCommand sp_jobs_command = {
    .name = "jobs",
    .summary = "List the jobs, their axes, and which files each has",
    .operands = "[PATH...]",
    .description = "Lists the jobs of a job file, or the runs found under each PATH, with their "
                   "axes, their input files and their status.",
    .examples = examples,
    .groups = groups,
    .common_flags = "jobfile pattern where audit",
    .options_size = sizeof(Options),
    .run = run,
};

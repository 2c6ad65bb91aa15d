#include "stats/reduce/cluster.h"

#include <inttypes.h>
#include <stdio.h>

#include "jobs/slurm.h"

static void add_tick(GPtrArray *command, const char *flag, SpOptionalCount tick)
{
    if (tick.given)
        g_ptr_array_add(command, g_strdup_printf("%s=%" PRIu64, flag, tick.value));
}

static void add_text(GPtrArray *command, const char *flag, const char *text)
{
    if (text)
        g_ptr_array_add(command, g_strconcat(flag, "=", text, NULL));
}

/* What every run's command starts with. */
static bool add_command(GPtrArray *command, const SpReduceRequest *request, GError **error)
{
    char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return false;
    g_ptr_array_add(command, program);
    g_ptr_array_add(command, g_strdup("reduce"));
    g_ptr_array_add(command, g_strdup("--one-run"));
    if (request->force)
        g_ptr_array_add(command, g_strdup("--force"));
    if (request->strict)
        g_ptr_array_add(command, g_strdup("--strict"));

    const SpReadOptions *read = &request->read;
    add_text(command, "--from", read->format);
    add_tick(command, "--from-tick", read->from_tick);
    add_tick(command, "--to-tick", read->to_tick);
    add_text(command, "--roi", read->roi);
    add_text(command, "--split", read->split);
    for (size_t i = 0; read->binaries && read->binaries[i]; i++)
        add_text(command, "--binary", read->binaries[i]);
    return true;
}

static bool add_runs(SpSlurmArray *array, const SpReducePass *pass, const SpReduceRequest *request,
                     const SpJobSet *jobs, GError **error)
{
    for (size_t i = 0; i < pass->count; i++) {
        const SpReduction *reduction = &pass->reductions[i];
        const char *name = sp_job_set_job(jobs, i)->name;
        if (reduction->state != SP_REDUCE_NEEDED)
            continue;
        if (reduction->has_pipe)
            return sp_fail(error,
                           "the run '%s' is a pipe, which another machine can't read; "
                           "reduce it without --slurm",
                           name);
        SpSlurmItem *item = sp_slurm_array_add(array, name, sp_reduction_weight(reduction));
        if (request->out_dir)
            add_text(item->arguments, "--out-dir", reduction->directory);
        g_ptr_array_add(item->arguments, g_strdup("--"));
        for (guint j = 0; j < reduction->traces->len; j++)
            g_ptr_array_add(item->arguments, g_strdup(reduction->traces->pdata[j]));
    }
    return true;
}

/* A dry run may be on a machine that has no Slurm. */
static bool balance(SpSlurmArray *array, const SpReduceRequest *request, GError **error)
{
    uint64_t limit = SP_SLURM_USUAL_LIMIT;
    if (!sp_slurm_array_limit(&limit, request->dry_run ? NULL : error) && !request->dry_run)
        return false;
    sp_slurm_array_balance(array, request->cluster.max_tasks.given
                                      ? MIN(request->cluster.max_tasks.value, limit)
                                      : limit);
    return true;
}

/* `left` has the names of the runs that are not reduced. True if the task is at fault. */
static bool report_task(const SpSlurmArray *array, guint task, const char *state, GHashTable *left)
{
    g_autoptr(GString) runs = g_string_new(NULL);
    for (guint i = 0; i < array->items->len; i++) {
        const SpSlurmItem *item = array->items->pdata[i];
        if (item->task == task && g_hash_table_contains(left, item->name))
            g_string_append_printf(runs, "\n  not reduced: %s", item->name);
    }
    bool completed = !state || g_str_equal(state, "COMPLETED");
    if (completed && runs->len == 0)
        return false;

    g_autofree char *log = sp_slurm_log_path(array, task);
    g_autofree char *where = NULL;
    if (g_file_test(log, G_FILE_TEST_EXISTS))
        where = g_strdup_printf("see %s", log);
    else if (state && completed)
        where = g_strdup("a trace has changed since, or the files aren't visible here yet");
    else
        where = g_strdup_printf("it left no log at %s", log);
    sp_say("task %" PRIu64 "_%u %s; %s%s", array->id, task, state ? state : "ended", where,
           runs->str);
    return true;
}

/* Slurm soon forgets how a task ended, so the files have the last word. */
static bool review(const SpSlurmArray *array, const GPtrArray *states,
                   const SpReduceRequest *request, SpJobSet *jobs, GError **error)
{
    g_auto(SpReducePass) pass = {0};
    sp_reduce_pass_run(&pass, SP_PASS_REVIEW, request, jobs);
    g_autoptr(GHashTable) left = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < pass.count; i++) {
        if (pass.reductions[i].state != SP_REDUCE_UP_TO_DATE)
            g_hash_table_add(left, sp_job_set_job(jobs, i)->name);
    }
    guint n_failed = 0;
    for (guint task = 0; task < array->n_tasks; task++)
        n_failed += report_task(array, task, states->pdata[task], left);
    if (n_failed)
        return sp_fail(error, "%u of %u tasks failed; run this again to do only what is left",
                       n_failed, array->n_tasks);
    sp_say("job %" PRIu64 " is done: %u reduced", array->id, array->items->len);
    return sp_reduce_pass_judge(&pass, request->strict, error);
}

static bool was_submitted(SpJob *job, void *array)
{
    return sp_slurm_array_has(array, job->name);
}

static bool submit(SpSlurmArray *array, const SpReduceRequest *request, SpJobSet *jobs,
                   GError **error)
{
    if (!sp_slurm_submit(array, error))
        return false;
    printf("%" PRIu64 "\n", array->id);
    fflush(stdout);
    g_autofree char *logs = sp_slurm_log_glob(array);
    sp_say("submitted job %" PRIu64 " with %u %s; any that fails leaves its log at %s", array->id,
           array->n_tasks, array->n_tasks == 1 ? "task" : "tasks", logs);
    if (!request->cluster.wait)
        return true;
    g_autoptr(GPtrArray) states = sp_slurm_wait(array, error);
    if (!states)
        return false;
    sp_job_set_filter(jobs, was_submitted, array);
    return review(array, states, request, jobs, error);
}

bool sp_reduce_on_cluster(const SpReduceRequest *request, SpJobSet *jobs, GError **error)
{
    g_autoptr(SpSlurmArray) array =
        sp_slurm_array_new(request->cluster.log_dir, request->cluster.sbatch, error);
    if (!array || !add_command(array->command, request, error))
        return false;
    array->cpus_per_task = request->cluster.cpus_per_task;

    g_auto(SpReducePass) pass = {0};
    sp_reduce_pass_run(&pass, SP_PASS_PLAN, request, jobs);
    if (!add_runs(array, &pass, request, jobs, error))
        return false;
    sp_reduce_pass_summarize(&pass);
    if (array->items->len) {
        if (!balance(array, request, error))
            return false;
        if (request->dry_run) {
            g_autofree char *script = sp_slurm_script(array);
            fputs(script, stdout);
        } else if (!submit(array, request, jobs, error)) {
            return false;
        }
    }
    return sp_reduce_pass_judge(&pass, request->strict, error);
}

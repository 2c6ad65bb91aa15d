#include "stats/reduce/pass.h"

#include "stats/reduce/write.h"
#include "stats/sweep/sweep.h"
#include "util/output.h"

typedef struct {
    SpReducePass *pass;
    SpPassKind kind;
    SpReduceRequest request;
    GHashTable *reductions; /* job → SpReduction */
} Reducer;

static void work(SpRun *run, unsigned threads, SpProgress *progress, void *data)
{
    const Reducer *reducer = data;
    SpReduction *reduction = g_hash_table_lookup(reducer->reductions, run->job);
    sp_reduction_plan(reduction, run->job, reducer->pass->count == 1, &reducer->request,
                      &run->notes);
    if (reducer->kind == SP_PASS_REDUCE && reduction->state == SP_REDUCE_NEEDED) {
        SpReadOptions options = reducer->request.read;
        options.threads = threads;
        options.progress = progress;
        sp_reduction_carry_out(reduction, &options, &run->notes);
    }
    g_clear_pointer(&reduction->old_files, g_ptr_array_unref);
}

static bool deliver(SpRun *run, void *data, G_GNUC_UNUSED GError **error)
{
    const Reducer *reducer = data;
    const SpReduction *reduction = g_hash_table_lookup(reducer->reductions, run->job);
    reducer->pass->n_in_state[reduction->state]++;
    reducer->pass->n_damaged += run->notes.damaged;
    for (guint i = 0; reduction->written && i < reduction->written->len; i++)
        sp_print_written(reduction->written->pdata[i]);
    return true;
}

void sp_reduce_pass_run(SpReducePass *pass, SpPassKind kind, const SpReduceRequest *request,
                        const SpJobSet *jobs)
{
    pass->count = jobs->jobs->len;
    pass->reductions = g_new0(SpReduction, pass->count);
    g_autoptr(GHashTable) reductions = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < pass->count; i++)
        g_hash_table_insert(reductions, sp_job_set_job(jobs, i), &pass->reductions[i]);

    Reducer reducer = {pass, kind, *request, reductions};
    reducer.request.force &= kind != SP_PASS_REVIEW;
    SpSweep sweep = {
        .jobs = jobs,
        .threads = request->threads,
        .damage = SP_DAMAGE_IS_DATA, /* so it can't fail */
        .work = work,
        .deliver = deliver,
        .data = &reducer,
    };
    sp_sweep_run(&sweep, NULL);
}

void sp_reduce_pass_summarize(const SpReducePass *pass)
{
    static const char *const phrases[] = {
        [SP_REDUCE_UNREADABLE] = "not readable",
        [SP_REDUCE_UNWRITABLE] = "not written",
        [SP_REDUCE_NEEDED] = "to reduce",
        [SP_REDUCE_UP_TO_DATE] = "up to date",
        [SP_REDUCE_DONE] = "reduced",
    };
    g_autoptr(GString) parts = g_string_new(NULL);
    for (int state = SP_REDUCE_STATES - 1; state >= 0; state--) {
        if (pass->n_in_state[state])
            g_string_append_printf(parts, "%s%zu %s", parts->len ? ", " : "",
                                   pass->n_in_state[state], phrases[state]);
    }
    fflush(stdout);
    sp_say("%zu %s: %s", pass->count, pass->count == 1 ? "run" : "runs", parts->str);
}

bool sp_reduce_pass_judge(const SpReducePass *pass, bool strict, GError **error)
{
    size_t n_unwritable = pass->n_in_state[SP_REDUCE_UNWRITABLE];
    if (n_unwritable)
        return sp_fail(error, "%zu of %zu runs could not be written", n_unwritable, pass->count);
    if (pass->n_in_state[SP_REDUCE_UNREADABLE] == pass->count)
        return sp_fail(error, "no run could be reduced");
    if (strict && pass->n_damaged)
        return sp_fail(error, "--strict: %zu of %zu runs are missing or damaged", pass->n_damaged,
                       pass->count);
    return true;
}

void sp_reduce_pass_clear(SpReducePass *pass)
{
    for (size_t i = 0; i < pass->count; i++)
        sp_reduction_clear(&pass->reductions[i]);
    g_free(pass->reductions);
}

#include "stats/sweep/sweep.h"

#include "stats/measure/measures.h"
#include "stats/measure/run_record.h"
#include "stats/sweep/collect_profiles.h"
#include "stats/sweep/collect_stats.h"
#include "util/pool.h"

typedef struct {
    const SpSweep *sweep;
    SpWorker *workers;
    SpRun **runs;
    GPtrArray *kept; /* may be NULL */
    SpProgress *progress;
    GHashTable *hints_seen;
    size_t n_read;
    size_t n_damaged;
    GError **error;
    SpDumpTally dumps;
    SpMetric first_metric; /* of the first profile delivered */
} Loop;

static void collect_config(SpRun *run)
{
    char **paths = run->job->files.paths[SP_FILE_CONFIG];
    g_autoptr(GError) error = NULL;
    run->config = paths ? sp_config_load(paths[0], &error) : NULL;
    if (error)
        sp_notes_add(&run->notes, SP_NOTE_WARNING, NULL, 0, "%s", error->message);
}

static void read_run(size_t index, unsigned thread, void *data)
{
    Loop *loop = data;
    const SpSweep *sweep = loop->sweep;
    SpWorker *worker = &loop->workers[thread];
    SpJob *job = sp_job_set_job(sweep->jobs, index);
    SpRun *run = loop->runs[index] = sp_run_new(job);

    int failure = sp_job_scan(job, worker->globs)->failure;
    if (failure)
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, job->dir, 0, "the run '%s' is missing: %s",
                     job->name, g_strerror(failure));
    if (sweep->prepare_stats) {
        sp_collect_profiles(run, sweep->profiles, worker);
        sweep->prepare_stats(run, sweep->data);
    }
    if (sweep->stats)
        sp_collect_stats(run, sweep->stats, sweep->jobs, worker);
    if (sweep->profiles && !sweep->prepare_stats)
        sp_collect_profiles(run, sweep->profiles, worker);
    if (sweep->want_config)
        collect_config(run);
    if (sweep->work)
        sweep->work(run, worker->threads, worker->progress, sweep->data);
}

/* A table has one column for all costs, so ticks beside instructions would pass for one thing. */
static void note_unlike_metrics(Loop *loop, SpRun *run)
{
    const SpMetric *first = &loop->first_metric;
    for (guint i = 0; i < run->cpus->len; i++) {
        const SpMetric *metric = &sp_run_cpu(run, i)->metric;
        if (!first->name)
            loop->first_metric = sp_metric_copy(metric);
        else if (!sp_metrics_are_alike(first, metric))
            sp_notes_add(&run->notes, SP_NOTE_HINT, NULL, 0,
                         "some profiles measure %s (in %s) and others %s (in %s), so only their "
                         "percentages compare; --metric chooses one that all have",
                         first->name, first->unit, metric->name, metric->unit);
    }
}

/* What there is to say of the run is said when it is read for itself. */
static void keep_as_peer(const Loop *loop, SpRun *run)
{
    if (run->dump_choice && loop->sweep->peers_need_choice) {
        sp_say("at() needs the run '%s', whose statistics were reset between dumps; choose one "
               "with --dump: %s",
               run->job->name, run->dump_choice);
        return;
    }
    if (loop->sweep->profiles && run->profile_status != SP_RUN_OK)
        return;
    bool has_dump_rows = sp_stats_request_has_dump_rows(loop->sweep->stats);
    for (guint i = 0; i < run->stat_rows->len; i++) {
        SpStatRow *row = &g_array_index(run->stat_rows, SpStatRow, i);
        sp_peers_add(loop->sweep->peers_to_fill, run->job, has_dump_rows ? row->dump : 0,
                     g_steal_pointer(&row->operands));
    }
}

static bool deliver_run(size_t index, void *data)
{
    Loop *loop = data;
    const SpSweep *sweep = loop->sweep;
    g_autoptr(SpRun) run = g_steal_pointer(&loop->runs[index]);
    if (run->refusal) {
        g_propagate_error(loop->error, g_steal_pointer(&run->refusal));
        return false;
    }
    if (sweep->peers_to_fill) {
        keep_as_peer(loop, run);
        return true;
    }
    sp_dump_tally_add(&loop->dumps, run);
    note_unlike_metrics(loop, run);
    bool delivered = !sweep->deliver || sweep->deliver(run, sweep->data, loop->error);
    if (loop->kept)
        g_ptr_array_add(loop->kept, sp_run_ref(run));

    loop->n_read += sp_run_has_results(run) || !run->notes.damaged;
    loop->n_damaged += run->notes.damaged;
    if (run->notes.count && !sweep->is_quiet) {
        sp_progress_pause(loop->progress);
        sp_notes_print(&run->notes, loop->hints_seen);
        sp_progress_resume(loop->progress);
    }
    sp_progress_set_done(loop->progress, index + 1);
    return delivered;
}

static bool judge(const Loop *loop, GError **error)
{
    const SpSweep *sweep = loop->sweep;
    if (sweep->damage != SP_DAMAGE_IS_DATA && loop->n_read == 0)
        return sp_fail(error, "no run could be read");
    if (sweep->stats && !sweep->stats->lenient && !sp_stats_request_check(sweep->stats, error))
        return false;
    if (sweep->damage == SP_DAMAGE_FAILS && loop->n_damaged)
        return sp_fail(error, "--strict: %zu of %u runs are missing or damaged", loop->n_damaged,
                       sweep->jobs->jobs->len);
    return true;
}

static bool run_loop(const SpSweep *sweep, const SpPeers *peers, GPtrArray *kept, GError **error)
{
    /* Many runs share the threads, and one huge run gets them all. */
    size_t n_jobs = sweep->jobs->jobs->len;
    bool one_at_a_time = sweep->stats && sweep->stats->take_row;
    unsigned n_workers = one_at_a_time ? 1 : (unsigned)MAX(MIN(sweep->threads, n_jobs), 1);
    g_autoptr(SpProgress) progress = sp_progress_new("runs", n_jobs);
    g_autofree SpWorker *workers = g_new(SpWorker, n_workers);
    for (unsigned i = 0; i < n_workers; i++) {
        workers[i] = (SpWorker){
            .globs = &sweep->jobs->globs,
            .threads = MAX(sweep->threads / n_workers, 1),
            .progress = progress,
            .peers = peers,
            .categorizer.rules = sweep->profiles ? sweep->profiles->rules : NULL,
        };
    }

    g_autofree SpRun **runs = g_new0(SpRun *, n_jobs);
    g_autoptr(GHashTable) hints =
        sweep->hints_seen ? g_hash_table_ref(sweep->hints_seen)
                          : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Loop loop = {sweep, workers, runs, kept, progress, hints, .error = error};
    bool finished = sp_pool_run(&(SpTasks){n_jobs, n_workers, read_run, deliver_run, &loop});

    for (size_t i = 0; i < n_jobs; i++)
        sp_run_unref(runs[i]);
    for (unsigned i = 0; i < n_workers; i++) {
        sp_categorizer_clear(&workers[i].categorizer);
        sp_stat_files_free(workers[i].stat_files);
    }
    sp_metric_clear(&loop.first_metric);
    sp_progress_pause(progress);
    if (finished && !sweep->is_quiet)
        sp_dump_tally_report(&loop.dumps);
    return finished && judge(&loop, error);
}

/* The runs that at() names are read first, so that every row is whole when it is delivered. */
static bool run_with_peers(const SpSweep *sweep, GPtrArray *kept, GError **error)
{
    if (!sweep->stats || !sp_terms_use_peers(sweep->stats->query->terms))
        return run_loop(sweep, NULL, kept, error);
    g_autoptr(SpPeers) peers = sp_peers_new(sweep->stats->query->terms, sweep->jobs, error);
    if (!peers)
        return false;

    SpJobSet wanted = *sweep->jobs;
    wanted.jobs = sp_peers_wanted(peers);
    SpStatsRequest request = *sweep->stats;
    request.keeps_operands = request.lenient = true;
    request.take_row = NULL;
    SpSweep first = {
        .jobs = &wanted,
        .threads = sweep->threads,
        .damage = SP_DAMAGE_IS_DATA,
        .stats = &request,
        .profiles = sweep->prepare_stats ? sweep->profiles : NULL,
        .prepare_stats = sweep->prepare_stats,
        .peers_to_fill = peers,
        .peers_need_choice = sweep->damage == SP_DAMAGE_IS_DATA,
        .data = sweep->data,
    };
    return run_loop(&first, NULL, NULL, error) && run_loop(sweep, peers, kept, error);
}

bool sp_sweep_run(const SpSweep *sweep, GError **error)
{
    return run_with_peers(sweep, NULL, error);
}

static void unref_run(void *run)
{
    sp_run_unref(run);
}

GPtrArray *sp_sweep_collect(const SpSweep *sweep, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(unref_run);
    return run_with_peers(sweep, runs, error) ? g_steal_pointer(&runs) : NULL;
}

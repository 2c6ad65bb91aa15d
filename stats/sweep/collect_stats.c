#include "stats/sweep/collect_stats.h"

#include "stats/measure/dump_arithmetic.h"
#include "stats/sweep/dump_history.h"
#include "stats/sweep/dump_region.h"
#include "stats/sweep/extra_stats.h"

#define TICKS_SLACK 1.01

typedef struct {
    SpRun *run;
    const SpStatsRequest *request;
    const SpJobSet *jobs;
    const char *path;
    SpLazyConfig config;
    const SpExtraStats *extras; /* these two may be NULL */
    const SpPeers *peers;

    SpDumpPicker picker;
    SpDumpHistory *history;
    SpDumpRegion region;
    size_t n_picked;
    size_t n_cells; /* of the rows that are kept */
    bool picked_a_cut;
    uint64_t cut_line; /* where the last dump without an End line begins */
    bool is_damaged;   /* so that the dumps from here on may not be those that they seem */
} Collector;

static SpEvaluation evaluation_of(Collector *collector, const SpDump *dump)
{
    const SpStatsRequest *request = collector->request;
    SpEvaluation evaluation = sp_stats_request_evaluation(
        request, collector->jobs, collector->run->job, &collector->config, &collector->run->notes);
    evaluation.dump = dump;
    evaluation.delta = request->delta || request->sum_dumps;
    evaluation.path = collector->path;
    return evaluation;
}

/* A cost of the whole run over a count of one region would look right, and mean nothing. */
static bool check_profile_fits(const Collector *collector, const SpDump *dump, GError **error)
{
    const SpRun *run = collector->run;
    SpDumpSpan span = sp_dump_span(dump);
    double start = sp_value_to_double(span.start);
    double end = sp_value_to_double(span.end);
    bool may_be_a_part = run->n_dumps > 1 || collector->request->dump.text || start > 0;
    if (!collector->request->mixes_costs_with_stats || !may_be_a_part ||
        !((double)run->profiled_ticks > TICKS_SLACK * (end - start)))
        return true;
    return sp_fail_at(error, collector->path, dump->line,
                      "the profile covers more than this dump, so a formula can't mix the two; "
                      "give --from-tick %.0f --to-tick %.0f, or --dump all --sum-dumps",
                      start, end);
}

static void evaluate(Collector *collector, SpDump *dump, SpStatRow *row)
{
    SpRun *run = collector->run;
    const SpStatsRequest *request = collector->request;
    guint n_own = dump->stats->len;
    if (run->extra_stats && !run->refusal && check_profile_fits(collector, dump, &run->refusal))
        sp_dump_add_saved(dump, request->catalog, (const SpSavedStat *)run->extra_stats->data,
                          run->extra_stats->len);
    if (collector->extras && !run->refusal)
        sp_extra_stats_append(collector->extras, dump, collector->path, &run->refusal);
    SpEvaluation evaluation = evaluation_of(collector, dump);
    evaluation.scope.n_extras = dump->stats->len - n_own;
    evaluation.peers = collector->peers;
    evaluation.dump_row = sp_stats_request_has_dump_rows(request) ? row->dump : 0;
    if (!run->refusal)
        sp_stat_evaluate(&evaluation, row, &run->refusal);
    g_array_set_size(dump->stats, n_own);

    if (request->take_row) {
        request->take_row(row, request->data);
        g_clear_pointer(&row->cells, g_free);
        g_clear_pointer(&row->samples, g_array_unref);
        row->n_cells = 0;
    }
}

bool sp_stat_rows_within_limits(const SpRun *run, size_t n_columns, size_t n_cells, GError **error)
{
    if (sp_within_limit(n_columns, SP_MAX_STAT_COLUMNS, "stats at once", error) &&
        sp_within_limit(run->stat_rows->len, SP_MAX_DUMP_ROWS, "dumps of one run at once", error) &&
        sp_within_limit(n_cells, SP_MAX_DUMP_CELLS, "values of one run, its dumps times its stats",
                        error))
        return true;
    g_autoptr(GError) cause = g_steal_pointer(error);
    return sp_fail_at(error, run->job->dir, 0, "%s; choose fewer with -s, or with --dump A..B",
                      cause->message);
}

static void pick_dump(SpDump *dump, const SpDump *previous, size_t number, void *data)
{
    Collector *collector = data;
    SpRun *run = collector->run;
    const SpStatsRequest *request = collector->request;
    if (run->refusal)
        return;
    bool subtracts = request->delta || request->sum_dumps;
    bool is_cut = !dump->complete || (subtracts && previous && !previous->complete);
    collector->n_picked++;
    if (request->dump.kind == SP_DUMP_LABEL && !request->sum_dumps) { /* the last one counts */
        g_array_set_size(run->stat_rows, 0);
        collector->n_cells = 0;
        collector->picked_a_cut = false;
    }
    collector->picked_a_cut |= is_cut;
    if (!is_cut && dump->bad_name)
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, collector->path, dump->line + dump->bad_offset,
                     "the value of %s is no number, so it is left empty", dump->bad_name);

    g_autoptr(SpDump) difference =
        subtracts && !is_cut ? sp_dump_difference(dump, previous, request->catalog) : NULL;
    if (request->sum_dumps) {
        if (difference)
            sp_dump_region_add(&collector->region, evaluation_of(collector, difference),
                               request->catalog, &run->refusal);
        return;
    }
    SpStatRow row = {.dump = number, .label = g_strdup(dump->label), .cut = is_cut};
    if (!is_cut)
        evaluate(collector, difference ? difference : dump, &row);
    g_array_append_val(run->stat_rows, row);
    collector->n_cells += row.n_cells;
    if (!request->take_row && !run->refusal)
        sp_stat_rows_within_limits(run, 0, collector->n_cells, &run->refusal);
}

static void take_dump(SpDump *dump, void *data)
{
    Collector *collector = data;
    collector->run->n_dumps++;
    if (dump->damage && !collector->is_damaged)
        sp_notes_add(&collector->run->notes, SP_NOTE_DAMAGE, collector->path,
                     dump->line + dump->damage_offset, "%s", dump->damage);
    else if (!dump->complete && !collector->is_damaged)
        collector->cut_line = dump->line;
    collector->is_damaged |= dump->damage != NULL;
    dump->complete &= !collector->is_damaged;

    sp_dump_history_add(collector->history, dump, sp_dump_picker_latest(&collector->picker));
    sp_dump_picker_add(&collector->picker, dump);
}

static void add_region_row(Collector *collector)
{
    SpStatRow row = {.dump = collector->run->n_dumps};
    evaluate(collector, collector->region.sum, &row);
    sp_dump_region_add_margins(&collector->region, collector->request->query, &row);
    g_array_append_val(collector->run->stat_rows, row);
}

static void report_choice(Collector *collector, bool is_whole, bool is_cut)
{
    SpRun *run = collector->run;
    const SpStatsRequest *request = collector->request;
    const char *text = request->dump.text;
    if (collector->cut_line) {
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, collector->path, collector->cut_line,
                     "this dump has no End line: the run was cut short, or is still going");
    } else if (!is_whole && !is_cut) {
        g_autofree char *labels = sp_dump_history_labels(collector->history);
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, collector->path, 0,
                     "no dump '%s' among the %zu here%s%s", text ? text : "last", run->n_dumps,
                     *labels ? ", whose labels include " : "", labels);
    }
    if (request->dump.kind == SP_DUMP_LABEL && collector->n_picked > 1 && !request->sum_dumps)
        sp_notes_add(&run->notes, SP_NOTE_WARNING, collector->path, 0,
                     "%zu dumps are labelled '%s'; the last of them is used, and --sum-dumps would "
                     "add them up",
                     collector->n_picked, text);

    if (text || is_cut || run->n_dumps < 2)
        return;
    if (sp_dump_history_has_reset(collector->history)) {
        run->dump_choice = sp_dump_history_list(collector->history);
        run->last_share = sp_dump_history_last_share(collector->history);
    }
    if (sp_value_is_absent(sp_dump_history_last_share(collector->history)))
        sp_notes_add(&run->notes, SP_NOTE_HINT, NULL, 0,
                     "the statistics hold several dumps, and the last is used; choose with --dump");
}

static SpRunStatus judge(Collector *collector, bool stream_is_cut)
{
    SpRun *run = collector->run;
    bool is_cut = stream_is_cut || !sp_dump_picker_latest(&collector->picker)->complete;
    bool is_whole = sp_dump_picker_finish(&collector->picker, is_cut) && collector->n_picked;
    report_choice(collector, is_whole, is_cut);
    if (!is_whole || collector->picked_a_cut) {
        if (!sp_stats_request_has_dump_rows(collector->request))
            g_array_set_size(run->stat_rows, 0);
        return SP_RUN_TRUNCATED;
    }
    if (collector->region.sum)
        add_region_row(collector);
    return SP_RUN_OK;
}

static SpRunStatus read_file(Collector *collector, SpWorker *worker)
{
    SpRun *run = collector->run;
    g_auto(SpNotes) cut = {0};
    g_autoptr(GError) error = NULL;
    if (!sp_run_files_check_twins(&run->job->files, collector->path, &error) ||
        !sp_stat_files_read(worker->stat_files, collector->path, take_dump, collector, &cut,
                            &error)) {
        sp_notes_add_error(&run->notes, error);
        g_array_set_size(run->stat_rows, 0);
        return sp_run_status_of(error, collector->path);
    }
    bool is_cut = cut.damaged;
    sp_notes_move(&run->notes, &cut);
    if (run->n_dumps)
        return judge(collector, is_cut);
    if (is_cut)
        return SP_RUN_TRUNCATED;
    sp_notes_add(&run->notes, SP_NOTE_DAMAGE, collector->path, 0,
                 "empty: it has no 'Begin Simulation Statistics' line, as after a crash, and is in "
                 "no other format that is known");
    return SP_RUN_EMPTY;
}

/* For a run that no simulator made, such as one of McPAT alone, or of profiles. */
static SpRunStatus take_only_extras(Collector *collector)
{
    SpDump *dump = sp_dump_new(0);
    dump->complete = true;
    take_dump(dump, collector);
    return judge(collector, false);
}

static bool has_one_file(SpRun *run, const SpExtraStats *extras, const SpFileGlobs *globs)
{
    char **paths = run->job->files.paths[SP_FILE_STATS];
    bool was_simulated = globs->stats || run->job->files.paths[SP_FILE_CONFIG];
    if (!paths && (was_simulated || !sp_extra_stats_has_files(extras)))
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                     "no statistics: nothing matches %s",
                     globs->stats ? globs->stats : "stats.txt or m5stats.txt");
    else if (paths && paths[1])
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                     "both %s and %s could be its statistics; choose one with --stats-files, or "
                     "make each a job with --each-file",
                     paths[0], paths[1]);
    else
        return true;
    return false;
}

void sp_collect_stats(SpRun *run, const SpStatsRequest *request, const SpJobSet *jobs,
                      SpWorker *worker)
{
    run->stats_status = SP_RUN_MISSING;
    if (request->has_only_costs && run->profile_status != SP_RUN_OK) {
        run->stats_status = run->profile_status;
        return;
    }
    if (run->job->files.failure || (request->optional && !request->has_only_costs &&
                                    !sp_job_has_stats(run->job, worker->globs)))
        return;
    if (!worker->stat_files) {
        SpStatsReadOptions options = {.threads = worker->threads, .progress = worker->progress};
        worker->stat_files = sp_stat_files_new(request->catalog, &options);
    }
    g_autoptr(SpExtraStats) extras =
        sp_extra_stats_read(run->job, jobs, worker->stat_files, &run->notes);
    if (!request->has_only_costs && !has_one_file(run, extras, worker->globs))
        return;

    char **paths = request->has_only_costs ? NULL : run->job->files.paths[SP_FILE_STATS];
    char **configs = run->job->files.paths[SP_FILE_CONFIG];
    g_autoptr(SpDumpHistory) history = sp_dump_history_new();
    Collector collector = {
        .run = run,
        .request = request,
        .jobs = jobs,
        .path = paths ? paths[0] : run->job->dir,
        .config.path = configs ? configs[0] : NULL,
        .extras = extras,
        .peers = worker->peers,
        .picker = {.choice = &request->dump, .pick = pick_dump, .data = &collector},
        .history = history,
    };
    run->stats_status = paths ? read_file(&collector, worker) : take_only_extras(&collector);
    sp_dump_picker_clear(&collector.picker);
    sp_dump_region_clear(&collector.region);
    sp_config_free(collector.config.loaded);
}

void sp_dump_tally_add(SpDumpTally *tally, const SpRun *run)
{
    if (run->n_dumps && (!tally->fewest || run->n_dumps < tally->n_fewest)) {
        tally->fewest = run->job;
        tally->n_fewest = run->n_dumps;
    }
    if (run->n_dumps > tally->n_most) {
        tally->most = run->job;
        tally->n_most = run->n_dumps;
    }
    if (sp_value_is_absent(run->last_share))
        return;
    double share = sp_value_to_double(run->last_share);
    tally->least_share = tally->n_shares ? MIN(tally->least_share, share) : share;
    tally->most_share = MAX(tally->most_share, share);
    tally->n_shares++;
}

void sp_dump_tally_report(const SpDumpTally *tally)
{
    if (tally->n_shares) {
        g_autofree char *least = g_strdup_printf("%.3g%%", tally->least_share);
        g_autofree char *most = g_strdup_printf("%.3g%%", tally->most_share);
        bool differ = !g_str_equal(least, most);
        sp_say("note: the statistics were reset between dumps, and the last is used, which covers "
               "%s%s%s of the run's ticks; choose with --dump",
               least, differ ? " to " : "", differ ? most : "");
    }
    if (tally->n_fewest != tally->n_most)
        sp_say("warning: the runs have unequal numbers of dumps, from %zu (%s) to %zu (%s); one "
               "may have ended early",
               tally->n_fewest, tally->fewest->name, tally->n_most, tally->most->name);
}

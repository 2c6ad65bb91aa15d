#include "stats/sweep/collect_stats.h"

#include "stats/measure/stat_evaluate.h"

#define MAX_LISTED_LABELS 8

typedef struct {
    SpRun *run;
    const SpStatsRequest *request;
    const SpJobSet *jobs;
    const char *path;

    GQueue recent;     /* the dumps that may yet be chosen, after the one before them */
    uint64_t cut_line; /* where the last dump without an End line begins */
    size_t n_labelled; /* with the label that was asked for */
    GPtrArray *labels; /* the first few others */
} Collector;

static void free_dump(void *dump)
{
    sp_dump_free(dump);
}

static void add_row(Collector *collector, const GList *link, size_t number)
{
    SpRun *run = collector->run;
    const SpStatsRequest *request = collector->request;
    const SpDump *dump = link->data;
    const SpDump *previous = request->delta && link->prev ? link->prev->data : NULL;
    SpStatRow row = {
        .dump = number,
        .label = g_strdup(dump->label),
        .cut = !dump->complete || (previous && !previous->complete),
    };
    if (!row.cut && dump->bad_name)
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, collector->path, dump->line + dump->bad_offset,
                     "the value of %s is no number, so it is left empty", dump->bad_name);
    SpEvaluation evaluation = {
        .query = request->query,
        .dump = dump,
        .previous = previous,
        .delta = request->delta,
        .weighted = request->weighted,
        .explain = request->explain,
        .jobs = collector->jobs,
        .job = run->job,
        .path = collector->path,
        .notes = &run->notes,
    };
    if (!row.cut && !run->refusal)
        sp_stat_evaluate(&evaluation, &row, &run->refusal);
    if (!row.cut && request->take_row) {
        request->take_row(&row, request->data);
        g_clear_pointer(&row.cells, g_free);
        row.n_cells = 0;
    }
    g_array_append_val(run->stat_rows, row);
}

static bool has_chosen_label(Collector *collector, const char *label)
{
    if (g_strcmp0(label, collector->request->dump.text) == 0) {
        collector->n_labelled++;
        g_array_set_size(collector->run->stat_rows, 0);
        return true;
    }
    if (!collector->labels)
        collector->labels = g_ptr_array_new_with_free_func(g_free);
    if (label && collector->labels->len < MAX_LISTED_LABELS)
        g_ptr_array_add(collector->labels, g_strdup(label));
    return false;
}

static void take_dump(SpDump *dump, void *data)
{
    Collector *collector = data;
    const SpDumpChoice *choice = &collector->request->dump;
    size_t number = ++collector->run->n_dumps;
    if (!dump->complete)
        collector->cut_line = dump->line;

    bool by_number = choice->kind == SP_DUMP_NUMBER;
    uint64_t from_end = by_number && choice->number < 0 ? (uint64_t)-choice->number : 1;
    g_queue_push_tail(&collector->recent, dump);
    if (collector->recent.length > from_end + 1)
        sp_dump_free(g_queue_pop_head(&collector->recent));

    if (choice->kind == SP_DUMP_ALL || (by_number && choice->number == (int64_t)number) ||
        (choice->kind == SP_DUMP_LABEL && has_chosen_label(collector, dump->label)))
        add_row(collector, collector->recent.tail, number);
}

/* A file that was cut short has lost its end, so nothing can be counted from there. */
static void choose_from_end(Collector *collector, bool is_cut)
{
    const SpDumpChoice *choice = &collector->request->dump;
    size_t n_dumps = collector->run->n_dumps;
    if (choice->kind != SP_DUMP_NUMBER || choice->number > 0 || is_cut)
        return;
    uint64_t back = (uint64_t)-choice->number - 1;
    if (back < n_dumps)
        add_row(
            collector,
            g_queue_peek_nth_link(&collector->recent, collector->recent.length - 1 - (guint)back),
            n_dumps - back);
}

static void report_no_such_dump(Collector *collector)
{
    SpRun *run = collector->run;
    const char *text = collector->request->dump.text;
    g_autofree char *labels = NULL;
    if (collector->labels && collector->labels->len) {
        g_ptr_array_add(collector->labels, NULL);
        labels = g_strjoinv(", ", (char **)collector->labels->pdata);
    }
    sp_notes_add(&run->notes, SP_NOTE_DAMAGE, collector->path, 0,
                 "no dump '%s' among the %zu here%s%s", text ? text : "last", run->n_dumps,
                 labels ? ", whose labels include " : "", labels ? labels : "");
}

static SpRunStatus judge(Collector *collector, bool stream_is_cut)
{
    SpRun *run = collector->run;
    const SpDumpChoice *choice = &collector->request->dump;
    const SpDump *last = g_queue_peek_tail(&collector->recent);
    bool is_cut = stream_is_cut || !last->complete;
    choose_from_end(collector, is_cut);

    if (collector->cut_line)
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, collector->path, collector->cut_line,
                     "this dump has no End line: the run was cut short, or is still going");
    else if (run->stat_rows->len == 0 && !is_cut)
        report_no_such_dump(collector);
    if (collector->n_labelled > 1)
        sp_notes_add(&run->notes, SP_NOTE_WARNING, collector->path, 0,
                     "%zu dumps are labelled '%s'; the last of them is used", collector->n_labelled,
                     choice->text);
    if (!choice->text && run->n_dumps > 1)
        sp_notes_add(&run->notes, SP_NOTE_HINT, NULL, 0,
                     "the statistics hold several dumps, and the last is used; choose with --dump");

    if (choice->kind == SP_DUMP_ALL)
        return is_cut || collector->cut_line ? SP_RUN_TRUNCATED : SP_RUN_OK;
    if (run->stat_rows->len && !sp_run_stat_row(run, 0)->cut)
        return SP_RUN_OK;
    g_array_set_size(run->stat_rows, 0);
    return SP_RUN_TRUNCATED;
}

static SpRunStatus read_file(Collector *collector, SpWorker *worker)
{
    SpRun *run = collector->run;
    if (!worker->stats_reader) {
        SpStatsReadOptions options = {.threads = worker->threads, .progress = worker->progress};
        worker->stats_reader = sp_stats_reader_new(collector->request->catalog, &options);
    }
    g_auto(SpNotes) cut = {0};
    g_autoptr(GError) error = NULL;
    if (!sp_run_files_check_twins(&run->job->files, collector->path, &error) ||
        !sp_stats_read(worker->stats_reader, collector->path, take_dump, collector, &cut, &error)) {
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
                 "empty: it has no 'Begin Simulation Statistics' line, as after a crash");
    return SP_RUN_EMPTY;
}

void sp_collect_stats(SpRun *run, const SpStatsRequest *request, const SpJobSet *jobs,
                      SpWorker *worker)
{
    char **paths = run->job->files.paths[SP_FILE_STATS];
    run->stats_status = SP_RUN_MISSING;
    if (run->job->files.failure ||
        (request->optional && !sp_job_has_stats(run->job, worker->globs)))
        return;
    if (!paths) {
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                     "no statistics: nothing matches %s",
                     worker->globs->stats ? worker->globs->stats : "stats.txt or m5stats.txt");
        return;
    }
    if (paths[1]) {
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                     "both %s and %s could be its statistics; choose one with --stats-files, or "
                     "name the files to make each a job",
                     paths[0], paths[1]);
        return;
    }
    Collector collector = {.run = run, .request = request, .jobs = jobs, .path = paths[0]};
    run->stats_status = read_file(&collector, worker);
    g_queue_clear_full(&collector.recent, free_dump);
    g_clear_pointer(&collector.labels, g_ptr_array_unref);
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
}

void sp_dump_tally_report(const SpDumpTally *tally)
{
    if (tally->n_fewest != tally->n_most)
        sp_say("warning: the runs have unequal numbers of dumps, from %zu (%s) to %zu (%s); one "
               "may have ended early",
               tally->n_fewest, tally->fewest->name, tally->n_most, tally->most->name);
}

/* What a command wants of each run's statistics.
 *
 *     g_autoptr(SpStatsRequest) request = sp_stats_request_for(jobs, texts, dump, error);
 *     sweep.stats = request;
 *
 * Each SpRun then has `stats_status`, `n_dumps` and `stat_rows`. Rows borrow their names from the
 * request, so free it last. One request may serve several sweeps, one after another. */
#pragma once

#include "stats/measure/stat_evaluate.h"
#include "stats/sweep/dump_choice.h"
#include "util/notes.h"

typedef struct {
    SpStatQuery *query;
    SpStatCatalog *catalog;
    SpDumpChoice dump;
    bool has_default_columns; /* nobody named any */

    /* The caller may set these before the sweep. */
    bool optional; /* a run with no statistics is `missing`, but no damage, and nothing is said */
    bool lenient;  /* a name that no run has doesn't fail the sweep: see sp_stats_request_check() */
    bool delta;
    bool sum_dumps;              /* the chosen dumps are one region, and so one row */
    bool weighted;               /* the rows keep their operands, for sp_formulas_weigh() */
    bool keeps_operands;         /* they do so without being weighted */
    bool mixes_costs_with_stats; /* in one formula */
    bool has_only_costs; /* no run has statistics, and the formulas name costs of profiles */
    bool explain;
    bool want_cpus; /* the rows say which CPUs ran */

    /* What the ready formulas are about. Both are borrowed, and NULL for all. */
    const GArray *cpu_numbers; /* of uint64_t */
    const char *system;        /* for a job that names none, as a baseline's do */

    /* Optional, for --dump all, whose cells could fill the memory. It gets each whole dump's row in
     * order, and the run then keeps that row without cells. Runs are read one at a time. */
    void (*take_row)(const SpStatRow *row, void *data);
    void *data;
} SpStatsRequest;

/* Asks for nothing yet. `dump` is the text of --dump; if NULL, the job file's `dump`, or the last.
 * Formulas may use the axes of `jobs`, which is borrowed. */
SpStatsRequest *sp_stats_request_new(const SpJobSet *jobs, const char *dump, GError **error);

/* The same, asking for `texts` (those of -s, ending with NULL); if that is NULL, for the job file's
 * `stats`; if it has none, for instructions, seconds, IPC and miss rates. */
SpStatsRequest *sp_stats_request_for(const SpJobSet *jobs, char *const *texts, const char *dump,
                                     GError **error);

void sp_stats_request_free(SpStatsRequest *request);

/* Adds a NAME, GLOB, LABEL=FORMULA or ready formula, and sets `*item` (may be NULL) to the `item`
 * of its cells. A text that was added before, or an earlier label, is that same item.
 * `origin` (may be NULL) is where it was written, for messages. Only before the first sweep. */
bool sp_stats_request_add(SpStatsRequest *request, const char *text, const SpYamlNode *origin,
                          guint *item, GError **error);

/* Adds the job file's `stats`, if it has any. */
bool sp_stats_request_add_job_file(SpStatsRequest *request, const SpJobSet *jobs, GError **error);

/* Whether a run has a row for each of several dumps. */
static inline bool sp_stats_request_has_dump_rows(const SpStatsRequest *request)
{
    return request->dump.kind == SP_DUMP_ALL && !request->sum_dumps;
}

/* Whether `cpu_numbers`, or the choice of a system, can have an effect. */
bool sp_stats_request_uses_cpus(const SpStatsRequest *request);
bool sp_stats_request_uses_system(const SpStatsRequest *request);

/* What a stat of this name and unit is. */
SpStatKind sp_stats_request_kind(const SpStatsRequest *request, const char *name, const char *unit);

guint sp_stats_request_item_count(const SpStatsRequest *request);

/* An item as typed, and its column's name (for a glob, the glob). */
const char *sp_stats_request_item_text(const SpStatsRequest *request, guint item);
const char *sp_stats_request_item_name(const SpStatsRequest *request, guint item);

/* After a sweep: fails, offering the nearest names, if `item` uses a name that no run had. */
bool sp_stats_request_check_item(const SpStatsRequest *request, guint item, GError **error);

/* The same for all items, and prints a warning for such names inside default(). A sweep ends with
 * this unless the request is lenient. It passes if no statistics were read at all. */
bool sp_stats_request_check(const SpStatsRequest *request, GError **error);

/* How the request has one of a job's dumps evaluated. The caller sets the dump. */
SpEvaluation sp_stats_request_evaluation(const SpStatsRequest *request, const SpJobSet *jobs,
                                         const SpJob *job, SpLazyConfig *config, SpNotes *notes);

/* A run's statistics, as a baseline holds them. */
typedef struct {
    const SpJobSet *jobs; /* without these two, axes are absent */
    const SpJob *job;
    const SpSavedStat *stats;
    size_t count;
    const SpConfig *config; /* may be NULL */
    const SpPeers *peers;   /* for at(); may be NULL */
} SpSavedRun;

/* Fills in the row that such a run would have; the caller clears it either way. It fails if the
 * request is `weighted` and names a ratio. */
bool sp_stats_request_evaluate_saved(const SpStatsRequest *request, const SpSavedRun *run,
                                     SpStatRow *row, SpNotes *notes, GError **error);

/* Whether a job has statistics to read. For a job that is one file, this looks at the file's first
 * bytes; a pipe can't be looked at twice, and counts as statistics. */
bool sp_job_has_stats(SpJob *job, const SpFileGlobs *globs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStatsRequest, sp_stats_request_free)

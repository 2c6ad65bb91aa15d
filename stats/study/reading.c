#include "stats/study/reading.h"

#include "stats/compare/check_scope.h"
#include "stats/measure/align_buckets.h"
#include "stats/study/cost_operands.h"
#include "stats/study/sides.h"
#include "stats/sweep/collect_stats.h"
#include "stats/sweep/run_rows.h"

/* One sweep over one side. */
typedef struct {
    SpStudy *study;
    SpSide side;
    SpSweep sweep;
    SpRowFiller filler;
    GHashTable *rows;    /* by job, if the runs have their rows already; else NULL */
    bool adds_functions; /* to those rows, and nothing else */
} Pass;

static void work(SpRun *run, G_GNUC_UNUSED unsigned threads, G_GNUC_UNUSED SpProgress *progress,
                 void *data)
{
    const Pass *pass = data;
    pass->study->work(run, pass->side, pass->study->data);
}

static void prepare_stats(SpRun *run, void *data)
{
    const Pass *pass = data;
    run->extra_stats = sp_cost_operands_of_run(&pass->sweep, pass->study->stats, run);
}

static bool deliver(SpRun *run, void *data, GError **error)
{
    Pass *pass = data;
    const SpStudy *study = pass->study;
    if (pass->adds_functions) {
        sp_fill_functions(&pass->filler, g_hash_table_lookup(pass->rows, run->job), run);
        return true;
    }
    if (pass->rows) {
        sp_fill_row(&pass->filler, g_hash_table_lookup(pass->rows, run->job), run);
        return true;
    }
    if (sp_checks_have_family(study->checks, SP_FAMILY_CATEGORY) ||
        sp_checks_have_family(study->columns, SP_FAMILY_CATEGORY))
        sp_hint_if_uncategorized(run, study->profiles.rules);
    size_t n_first = run->stat_rows->len ? sp_run_stat_row(run, 0)->n_cells : 0;
    if (!sp_stat_rows_within_limits(run, n_first, 0, error))
        return false;
    sp_add_run_rows(&pass->filler, run);
    /* A table has a cell for each row and column, however few of them a dump fills. */
    size_t n_columns = study->measures->n_stats;
    if (!sp_stat_rows_within_limits(run, n_columns, n_columns * run->stat_rows->len, error))
        return false;
    return !study->deliver || study->deliver(run, pass->side, study->data, error);
}

static bool run_pass(Pass *pass, bool reads_profiles, GError **error)
{
    const SpStudy *study = pass->study;
    SpProfileRequest request = study->profiles;
    if (pass->side == SP_BASE && study->flags.compare.base_metric)
        request.metric = study->flags.compare.base_metric;
    request.want_functions |= pass->adds_functions;
    pass->sweep.profiles = reads_profiles ? &request : NULL;
    pass->sweep.deliver = deliver;
    pass->sweep.data = pass;
    pass->sweep.hints_seen = study->hints_seen;
    pass->filler = sp_row_filler(study->sides[pass->side].runs, &pass->sweep);
    bool done = sp_sweep_run(&pass->sweep, error);
    sp_row_filler_clear(&pass->filler);
    pass->sweep.profiles = NULL;
    return done;
}

static guint count_files(const SpJobSet *jobs)
{
    guint count = 0;
    for (guint i = 0; i < jobs->jobs->len; i++)
        count += sp_job_set_job(jobs, i)->is_file;
    return count;
}

static bool read_runs(SpStudy *study, SpSide side, GError **error)
{
    const SpJobSet *jobs = study->sides[side].jobs;
    Pass pass = {study, side, .sweep = sp_sweep_for(&study->flags.runs, jobs)};
    bool damage_is_data = study->is_gate || study->purpose == SP_STUDY_SAVE;
    if (damage_is_data)
        pass.sweep.damage = SP_DAMAGE_IS_DATA;
    /* A crashed run's trace just looks cheap. Only its unfinished statistics give it away. */
    bool reads_stats = study->reads_stats || (damage_is_data && count_files(jobs) == 0);
    bool reads_profiles = study->reads_profiles;
    /* A run that is one file has either statistics or a profile. */
    if (reads_stats && reads_profiles && count_files(jobs) == jobs->jobs->len) {
        reads_stats = sp_job_has_stats(sp_job_set_job(jobs, 0), &jobs->globs);
        reads_profiles = !reads_stats;
    }
    if (sp_formulas_use_costs(study->stats)) {
        study->stats->has_only_costs = !sp_side_has_stats(study, side);
        study->stats->mixes_costs_with_stats = sp_formulas_mix_sources(study->stats);
        pass.sweep.prepare_stats = prepare_stats;
        reads_stats = reads_profiles = true;
    }
    pass.sweep.stats = reads_stats ? study->stats : NULL;
    pass.sweep.want_config = study->reads_config;
    pass.sweep.work = study->work ? work : NULL;
    return run_pass(&pass, reads_profiles, error);
}

/* A baseline that stores only some stats has those and no others. */
static bool check_saved_names(const SpStudy *study, GError **error)
{
    if (!study->sides[SP_NEW].saved->terms.stats)
        return sp_stats_request_check(study->stats, error);
    for (guint i = 0; i < study->columns->len; i++) {
        const SpCheck *check = study->columns->pdata[i];
        bool is_stored = check->family != SP_FAMILY_STAT;
        for (guint j = 0; !is_stored && j < study->measures->list->len; j++)
            is_stored = sp_check_covers_measure(check, sp_measure_at(study->measures, j));
        if (!is_stored)
            return sp_fail_at(
                error, study->flags.paths[0], 0,
                "this baseline holds only the stats that it was saved with, and not '%s'",
                check->pattern);
    }
    return true;
}

bool sp_study_read(SpStudy *study, GError **error)
{
    for (SpSide which = 0; which < SP_SIDES; which++) {
        const SpStudySide *side = &study->sides[which];
        const SpStatsRequest *request = study->reads_stats ? study->stats : NULL;
        if (side->saved ? !sp_baseline_add_rows(side->saved, side->runs, request, error)
                        : side->jobs && !read_runs(study, which, error))
            return false;
    }
    if (study->sides[SP_BASE].saved)
        sp_baseline_mark_outdated(study->sides[SP_BASE].saved, study->stats->query,
                                  study->measures);
    g_auto(SpNotes) notes = {0};
    if (study->purpose != SP_STUDY_SAVE) /* a baseline keeps each run's own buckets */
        sp_align_buckets((SpResults *[]){study->sides[SP_BASE].runs, study->sides[SP_NEW].runs},
                         SP_SIDES, study->stats->query, &notes);
    sp_notes_print(&notes, NULL);
    return sp_check_cost_operands(study->stats, study->measures, error) &&
           (!study->sides[SP_NEW].saved || check_saved_names(study, error));
}

/* The first sweep has said what there is to say of these runs. */
static void read_functions(Pass pass)
{
    pass.adds_functions = pass.sweep.is_quiet = true;
    pass.sweep.work = pass.study->work ? work : NULL;
    run_pass(&pass, true, NULL);
}

void sp_study_read_for_causes(SpStudy *study, GHashTable *wanted, SpCauseFiles files)
{
    for (SpSide which = 0; which < SP_SIDES; which++) {
        const SpStudySide *side = &study->sides[which];
        if (!side->jobs || side->saved)
            continue;
        g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        for (guint i = 0; i < side->runs->rows->len; i++) {
            SpRow *row = sp_results_row(side->runs, i);
            if (!g_hash_table_contains(wanted, row->job) || row->job->files.failure)
                continue;
            g_hash_table_insert(rows, (SpJob *)row->job, row);
            g_ptr_array_add(chosen, (SpJob *)row->job);
        }
        SpJobSet subset = *side->jobs;
        subset.jobs = chosen;
        Pass pass = {study, which, sp_sweep_for(&study->flags.runs, &subset), .rows = rows};
        pass.sweep.damage = SP_DAMAGE_IS_DATA;
        if (chosen->len && study->defers_functions && files != SP_CONFIG_ONLY)
            read_functions(pass);
        pass.sweep.is_quiet = files == SP_PROFILES_QUIETLY;
        pass.sweep.want_config = !study->reads_config;
        if (chosen->len)
            run_pass(&pass,
                     files != SP_CONFIG_ONLY && !study->reads_profiles && count_files(&subset) == 0,
                     NULL);
    }
}

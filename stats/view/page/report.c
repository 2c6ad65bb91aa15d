#include "stats/view/page/report.h"

#include <malloc.h>

#include "stats/study/comparing.h"
#include "stats/study/tables.h"

#define EXPLAINED_JOBS 24
#define DEFAULT_HEADLINE "ipc"

static void unref_run(void *run)
{
    sp_run_unref(run);
}

static void digest_run(SpRun *run, SpSide side, void *data)
{
    const SpReport *report = data;
    sp_digests_add(report->digests, run, side == SP_NEW);
}

static void keep_tree(SpRun *run, G_GNUC_UNUSED SpSide side, void *data)
{
    const SpReport *report = data;
    sp_digests_add_tree(report->digests, run);
}

/* Its values are in the study's table by now. */
static bool keep_run(SpRun *run, SpSide side, void *data, G_GNUC_UNUSED GError **error)
{
    const SpReport *report = data;
    if (side == SP_BASE)
        return true;
    if (run->stat_rows->len == 0 && run->stats_status == SP_RUN_OK)
        run->stats_status = SP_RUN_MISSING;
    if (run->cpus->len == 0 && run->profile_status == SP_RUN_OK)
        run->profile_status = SP_RUN_MISSING;
    for (guint i = 0; i < run->cpus->len; i++)
        g_clear_pointer(&sp_run_cpu(run, i)->functions, sp_function_list_free);
    for (guint i = 0; i < run->stat_rows->len; i++)
        g_clear_pointer(&g_array_index(run->stat_rows, SpStatRow, i).cells, g_free);
    sp_hint_if_uncategorized(run, report->study->profiles.rules);
    g_ptr_array_add(report->runs, sp_run_ref(run));
    return true;
}

/* Where there are limits, the study takes damage for a verdict, and not for an error. */
static bool check_damage(const SpReport *report, GError **error)
{
    guint n_read = 0;
    guint n_damaged = 0;
    for (guint i = 0; i < report->runs->len; i++) {
        n_read += sp_run_has_results(sp_report_run(report, i));
        n_damaged += sp_report_run(report, i)->notes.damaged;
    }
    if (n_read == 0)
        return sp_fail(error, "no run could be read");
    return !report->study->flags.runs.strict || n_damaged == 0 ||
           sp_fail(error, "--strict: %u of %u runs are missing or damaged", n_damaged,
                   report->runs->len);
}

static bool make_tables(SpReport *report, GError **error)
{
    const SpStudy *study = report->study;
    g_auto(SpNotes) unsaid = {0};
    report->categories = sp_study_breakdown(study, SP_SHAPED, &unsaid, error);
    if (!report->categories)
        return false;
    sp_results_forget_steps(report->categories);
    report->run_categories = report->categories->is_grouped || report->categories->baseline
                                 ? sp_study_breakdown(study, SP_WEIGHED, &unsaid, error)
                                 : sp_results_ref(report->categories);
    sp_results_forget_steps(report->run_categories);
    if (!report->run_categories || (!study->reads_stats && !study->flags.compare.stats))
        return report->run_categories != NULL;
    report->stats = sp_study_table(study, SP_SHAPED, &report->notes, error);
    if (!report->stats)
        return false;
    report->run_stats = report->stats->is_grouped || report->stats->baseline
                            ? sp_study_table(study, SP_WEIGHED, &unsaid, error)
                            : sp_results_ref(report->stats);
    return report->run_stats != NULL;
}

SpReport *sp_report_read(SpStudy *study, SpOptionalCount n_functions, GError **error)
{
    g_autoptr(SpReport) report = g_new0(SpReport, 1);
    report->runs = g_ptr_array_new_with_free_func(unref_run);
    report->study = study;
    report->jobs = study->jobs;
    bool keeps_trees =
        study->comparison && study->comparison->has_base && !study->sides[SP_BASE].saved;
    report->digests =
        sp_digests_new(study->jobs->jobs->len, n_functions, keeps_trees, study->profiles.rules);
    study->profiles.want_profile = true;
    report->digests->defers_trees = study->defers_functions;
    study->work = digest_run;
    study->deliver = keep_run;
    study->data = report;
    if (!sp_study_read(study, error) || (study->comparison && !sp_study_judge(study, false, error)))
        return NULL;
    study->work = keep_tree;
    if (study->comparison)
        sp_study_explain(study, EXPLAINED_JOBS, 0);
    if (!check_damage(report, error) || !make_tables(report, error))
        return NULL;
#ifdef __GLIBC__
    malloc_trim(0); /* the page's large texts can't reuse the small blocks that the steps freed */
#endif
    return g_steal_pointer(&report);
}

void sp_report_free(SpReport *report)
{
    if (!report)
        return;
    sp_results_unref(report->run_stats);
    sp_results_unref(report->stats);
    sp_results_unref(report->run_categories);
    sp_results_unref(report->categories);
    sp_notes_clear(&report->notes);
    g_ptr_array_unref(report->runs);
    sp_digests_free(report->digests);
    sp_study_free(report->study);
    g_free(report);
}

guint sp_report_count_profiles(const SpReport *report)
{
    guint count = 0;
    for (guint i = 0; i < report->runs->len; i++)
        count += sp_report_digest(report, i) != NULL;
    return count;
}

const char *sp_report_headline(const SpReport *report)
{
    if (report->study->stats->has_default_columns)
        return DEFAULT_HEADLINE;
    bool has_items = sp_stats_request_item_count(report->study->stats) > 0;
    return has_items ? sp_stats_request_item_name(report->study->stats, 0) : NULL;
}

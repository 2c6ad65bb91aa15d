#include "stats/cli/report_read.h"

#include "stats/compare/check_scope.h"
#include "stats/measure/stat_query.h"

#define EXPLAINED_JOBS 24
#define DEFAULT_HEADLINE "ipc"

static void unref_run(void *run)
{
    sp_run_unref(run);
}

static void free_profile_request(SpProfileRequest *request)
{
    sp_profile_request_clear(request);
    g_free(request);
}

static void digest_run(SpRun *run, G_GNUC_UNUSED unsigned threads,
                       G_GNUC_UNUSED SpProgress *progress, void *data)
{
    const SpReport *report = data;
    sp_digests_add(report->digests, run, true);
}

static bool keep_run(SpRun *run, void *data, G_GNUC_UNUSED GError **error)
{
    const SpReport *report = data;
    if (!report->has_stats)
        run->stats_status = SP_RUN_MISSING;
    if (run->cpus->len == 0 && run->profile_status == SP_RUN_OK)
        run->profile_status = SP_RUN_MISSING;
    for (guint i = 0; i < run->cpus->len; i++)
        g_clear_pointer(&sp_run_cpu(run, i)->functions, sp_function_list_free);
    sp_hint_if_uncategorized(run, report->profiles->rules);
    g_ptr_array_add(report->runs, sp_run_ref(run));
    return true;
}

static void digest_either_side(SpRun *run, SpSide side, G_GNUC_UNUSED unsigned threads,
                               G_GNUC_UNUSED SpProgress *progress, void *data)
{
    const SpReport *report = data;
    sp_digests_add(report->digests, run, side == SP_NEW);
}

static bool keep_new_side(SpRun *run, SpSide side, void *data, GError **error)
{
    return side == SP_BASE || keep_run(run, data, error);
}

static bool find_stats(SpReport *report, GError **error)
{
    const SpProfileFlags *source = &report->flags->source;
    bool are_profiles = source->files || source->read.format;
    for (guint i = 0; i < report->jobs->jobs->len && !are_profiles && !report->has_stats; i++)
        report->has_stats = sp_job_has_stats(sp_job_set_job(report->jobs, i), &report->jobs->globs);
    return report->has_stats || report->comparer || !report->flags->compare.stats ||
           sp_fail(error, "-s names a stat, but no run has statistics");
}

/* A run that is one file has either statistics or a profile. */
static bool may_have_profiles(const SpReport *report)
{
    for (guint i = 0; i < report->jobs->jobs->len; i++) {
        if (!sp_job_set_job(report->jobs, i)->is_file)
            return true;
    }
    return !report->has_stats;
}

static void request_profiles(SpReport *report, bool keep_trees)
{
    report->profiles->want_profile = report->profiles->want_categories = true;
    report->digests = sp_digests_new(report->jobs->jobs->len, report->flags->n_functions,
                                     keep_trees, report->profiles->rules);
}

static bool read_alone(SpReport *report, char *const *paths, GError **error)
{
    const SpReportFlags *flags = report->flags;
    report->profiles = g_new0(SpProfileRequest, 1);
    report->jobs = sp_load_profile_jobs(&flags->runs, &flags->source, paths, error);
    if (!report->jobs || !find_stats(report, error) ||
        !sp_make_profile_request(report->profiles, &flags->source, report->jobs, true, error))
        return false;
    report->stats =
        sp_stats_request_for(report->jobs, flags->compare.stats, flags->runs.dump, error);
    if (!report->stats)
        return false;

    /* People often trace only a few of their runs. */
    report->profiles->optional = report->has_stats;
    request_profiles(report, false);
    SpSweep sweep = sp_sweep_for(&flags->runs, report->jobs);
    sweep.stats = report->has_stats ? report->stats : NULL;
    sweep.profiles = may_have_profiles(report) ? report->profiles : NULL;
    sweep.work = digest_run;
    sweep.deliver = keep_run;
    sweep.data = report;
    return sp_sweep_run(&sweep, error);
}

static bool limits_a_glob(const SpComparer *comparer)
{
    for (guint i = 0; i < comparer->checks->len; i++) {
        const SpCheck *check = comparer->checks->pdata[i];
        if (check->kind == SP_MEASURE_STAT && sp_check_is_open_ended(check))
            return true;
    }
    return false;
}

/* The default columns are left out if a limit's glob could match them, and so change its verdict.
 */
static bool add_beside_limits(SpComparer *comparer, char *const *named, GError **error)
{
    for (char *const *text = named; text && *text; text++) {
        if (!sp_stats_request_add(comparer->stats, *text, NULL, NULL, error))
            return false;
    }
    if (!named && !sp_job_set_setting(comparer->jobs, "stats") && !limits_a_glob(comparer)) {
        sp_stat_query_add_defaults(comparer->stats->query);
        comparer->stats->has_default_columns = true;
    }
    return true;
}

/* With no measure named, `compare` searches every stat, where a report shows its default columns.
 * Beside named measures, those columns are read without being compared. */
static bool request_shown_stats(SpReport *report, GError **error)
{
    SpComparer *comparer = report->comparer;
    char *const *named = report->flags->compare.stats;
    if (comparer->reads_stats && !comparer->chose_measures)
        return !comparer->result->is_gate || add_beside_limits(comparer, named, error);
    SpStatsRequest *shown =
        sp_stats_request_for(comparer->jobs, comparer->result->is_gate ? named : NULL, NULL, error);
    if (!shown)
        return false;
    shown->dump = comparer->stats->dump;
    shown->lenient = comparer->reads_stats;
    shown->optional = comparer->stats->optional;
    sp_stats_request_free(comparer->stats);
    comparer->stats = shown;
    comparer->reads_stats |= report->has_stats;
    return true;
}

static bool read_and_compare(SpReport *report, const SpCompareInputs *inputs, GError **error)
{
    SpComparer *comparer = report->comparer = sp_comparer_open(inputs, error);
    if (!comparer)
        return false;
    report->jobs = comparer->jobs;
    report->profiles = &comparer->profiles;
    if (!find_stats(report, error) || !request_shown_stats(report, error))
        return false;
    report->stats = comparer->stats;

    request_profiles(report, comparer->result->has_base && !comparer->baseline);
    comparer->reads_profiles |= may_have_profiles(report);
    comparer->work = digest_either_side;
    comparer->deliver = keep_new_side;
    comparer->data = report;
    if (!sp_comparer_run(comparer, error))
        return false;
    sp_comparer_explain(comparer, EXPLAINED_JOBS);
    return true;
}

static bool has_limit_flags(const SpCompareFlags *flags)
{
    for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
        if (flags->limits[kind])
            return true;
    }
    return flags->checks != NULL;
}

/* Any of these asks for a comparison, which then says what else it needs. */
static bool asks_to_compare(const SpCompareInputs *inputs)
{
    const SpCompareFlags *flags = inputs->flags;
    return inputs->base || flags->baseline || flags->match || flags->base_metric ||
           flags->alpha.given || flags->tolerance || flags->share || flags->symbols ||
           flags->allow_inconclusive || flags->skip_nan || has_limit_flags(flags);
}

/* Where there are limits, the comparer takes damage for a verdict, and not for an error. */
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
    return !report->flags->runs.strict || n_damaged == 0 ||
           sp_fail(error, "--strict: %u of %u runs are missing or damaged", n_damaged,
                   report->runs->len);
}

SpReport *sp_report_read(const SpReportFlags *flags, char *const *paths, GError **error)
{
    SpCompareInputs inputs = {
        SP_COMPARE_AS_GATE_IF_LIMITED,
        &flags->runs,
        &flags->source,
        &flags->compare,
        flags->base,
        paths,
    };
    if (!inputs.base && paths[0] && sp_is_baseline_file(paths[0]))
        inputs.base = *inputs.paths++;
    const char *baseline = flags->compare.baseline;
    if (baseline && !strchr(baseline, '=') && g_file_test(baseline, G_FILE_TEST_EXISTS)) {
        sp_fail(error, "--baseline takes AXIS=VALUE; to compare with '%s', use --base", baseline);
        return NULL;
    }

    g_autoptr(SpReport) report = g_new0(SpReport, 1);
    report->flags = flags;
    report->runs = g_ptr_array_new_with_free_func(unref_run);
    bool done = asks_to_compare(&inputs) ? read_and_compare(report, &inputs, error)
                                         : read_alone(report, paths, error);
    return done && check_damage(report, error) ? g_steal_pointer(&report) : NULL;
}

void sp_report_free(SpReport *report)
{
    if (!report)
        return;
    g_ptr_array_unref(report->runs);
    sp_digests_free(report->digests);
    if (report->comparer) {
        sp_comparer_free(report->comparer);
    } else {
        sp_stats_request_free(report->stats);
        g_clear_pointer(&report->profiles, free_profile_request);
        sp_job_set_free(report->jobs);
    }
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
    if (report->stats->has_default_columns)
        return DEFAULT_HEADLINE;
    bool has_items = sp_stats_request_item_count(report->stats) > 0;
    return has_items ? sp_stats_request_item_name(report->stats, 0) : NULL;
}

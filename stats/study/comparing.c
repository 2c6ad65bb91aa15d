#include "stats/study/comparing.h"

#include <sys/stat.h>

#include "stats/compare/causes.h"
#include "stats/compare/check_scope.h"
#include "stats/compare/evidence.h"
#include "stats/compare/judge.h"
#include "stats/compare/pairing.h"
#include "stats/measure/cost_steps.h"
#include "stats/study/reading.h"
#include "stats/study/requests.h"

static SpComparison *pair_rows(const SpStudy *study, SpResults *const tables[SP_SIDES],
                               GError **error)
{
    const SpCompareFlags *flags = &study->flags.compare;
    g_autoptr(SpComparison) comparison =
        sp_comparison_new(tables[flags->baseline ? SP_NEW : SP_BASE], tables[SP_NEW]);
    comparison->base_name = study->flags.base ? study->flags.base : flags->baseline;
    comparison->is_gate = study->is_gate || study->purpose == SP_STUDY_SAVE;
    comparison->alpha = flags->alpha.given ? flags->alpha.value : SP_DEFAULT_ALPHA;
    if (!flags->baseline)
        sp_pair_by_name(comparison, true);
    else if (!sp_pair_with_baselines(comparison, &study->sides[SP_NEW].shaping.baseline, error))
        return NULL;
    return g_steal_pointer(&comparison);
}

/* Both sides' groups must be over the same experiments, so those are paired first. */
static bool group_sides(const SpStudy *study, SpResults *tables[SP_SIDES], SpNotes *notes,
                        GError **error)
{
    for (SpSide side = 0; side < SP_SIDES; side++) {
        if (tables[side])
            sp_results_advance(&tables[side], sp_results_copy(tables[side]));
    }
    g_autoptr(SpComparison) experiments = pair_rows(study, tables, error);
    if (!experiments)
        return false;
    sp_set_aside_unsound_pairs(experiments);
    for (SpSide side = 0; side < SP_SIDES; side++) {
        if (tables[side])
            sp_results_advance(&tables[side],
                               sp_shape_groups(tables[side], &study->sides[side].shaping, notes));
    }
    return true;
}

/* Takes `tables`, which have a row for each run. */
static SpComparison *shape_and_pair(const SpStudy *study, SpResults *tables[SP_SIDES],
                                    SpNotes *notes, GError **error)
{
    sp_match_costs(tables, SP_SIDES, true);
    bool done = true;
    for (SpSide side = 0; done && side < SP_SIDES; side++) {
        done = !tables[side] ||
               sp_results_advance(
                   &tables[side],
                   sp_shape_experiments(tables[side], &study->sides[side].shaping, notes, error));
    }
    done = done &&
           (!study->sides[SP_NEW].shaping.has_groups || group_sides(study, tables, notes, error));
    SpComparison *comparison = done ? pair_rows(study, tables, error) : NULL;
    sp_results_unref(tables[SP_BASE]);
    sp_results_unref(tables[SP_NEW]);
    return comparison;
}

static SpComparison *pair_runs(const SpStudy *study, SpNotes *notes, GError **error)
{
    SpResults *base = study->sides[SP_BASE].runs;
    SpResults *tables[] = {base ? sp_results_ref(base) : NULL,
                           sp_results_ref(study->sides[SP_NEW].runs)};
    return shape_and_pair(study, tables, notes, error);
}

/* As after a job file with an absolute root was copied. */
static void warn_if_sides_are_one(const SpComparison *comparison)
{
    const SpPair *pair = sp_comparison_pair(comparison, 0);
    struct stat places[SP_SIDES];
    for (SpSide side = 0; side < SP_SIDES; side++) {
        const SpJob *job = pair->rows[side] ? pair->rows[side]->job : NULL;
        if (!job || job->is_file || stat(job->dir, &places[side]) != 0)
            return;
    }
    if (places[SP_BASE].st_dev == places[SP_NEW].st_dev &&
        places[SP_BASE].st_ino == places[SP_NEW].st_ino)
        sp_say("warning: both sides have the run in %s, so it is compared with itself",
               sp_pair_row(pair)->job->dir);
}

/* A gate gives such jobs a verdict instead. */
static bool check_lone_jobs(const SpStudy *study, GError **error)
{
    const SpComparison *comparison = study->comparison;
    const SpPair *lone = NULL;
    guint n_lone = 0;
    for (guint i = 0; !study->is_gate && i < comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(comparison, i);
        if ((!pair->rows[SP_BASE] || !pair->rows[SP_NEW]) && n_lone++ == 0)
            lone = pair;
    }
    if (!lone)
        return true;
    g_autofree char *message = g_strdup_printf("%u of %u jobs are on one side only, such as '%s'",
                                               n_lone, comparison->pairs->len, lone->name);
    if (n_lone == comparison->pairs->len)
        return sp_fail(error, "nothing pairs up: %s", message);
    if (study->flags.runs.strict)
        return sp_fail(error, "--strict: %s", message);
    sp_say("warning: %s", message);
    return true;
}

bool sp_study_try_pairs(SpStudy *study, GError **error)
{
    SpResults *tables[SP_SIDES] = {NULL};
    for (SpSide side = 0; side < SP_SIDES; side++) {
        const SpJobSet *jobs = study->sides[side].jobs;
        tables[side] = jobs ? sp_results_new(jobs, study->measures) : NULL;
        for (guint i = 0; jobs && i < jobs->jobs->len; i++)
            sp_results_add_run(tables[side], sp_job_set_job(jobs, i));
    }
    g_auto(SpNotes) unsaid = {0};
    study->comparison = shape_and_pair(study, tables, &unsaid, error);
    if (!study->comparison || !check_lone_jobs(study, error))
        return false;
    if (study->flags.base)
        warn_if_sides_are_one(study->comparison);
    for (guint i = 0; i < study->checks->len; i++) {
        if (!sp_check_verify_where(study->checks->pdata[i], study->comparison, error))
            return false;
    }
    return true;
}

/* The statistics know better why a name has no value, and which names are near it. */
static void improve_error(const SpStudy *study, const SpCheck *check, GError **error)
{
    GError *better = NULL;
    if (sp_stats_request_check_item(study->stats, check->item, &better))
        return;
    g_clear_error(error);
    g_propagate_error(error, better);
    if (check->origin)
        sp_error_place(error, check->origin, 0);
}

bool sp_study_judge(SpStudy *study, bool keeps_first_only, GError **error)
{
    const SpCompareFlags *flags = &study->flags.compare;
    g_auto(SpNotes) notes = {0};
    sp_comparison_free(study->comparison);
    study->comparison = pair_runs(study, &notes, error);
    SpJudging judging = {study->checks, flags->share, study->tolerance, flags->skip_nan,
                         keeps_first_only};
    const SpCheck *unmatched = NULL;
    bool done =
        study->comparison && sp_judge_pairs(study->comparison, &judging, &notes, &unmatched, error);
    if (unmatched && unmatched->family == SP_FAMILY_STAT)
        improve_error(study, unmatched, error);
    if (done && study->reads_stats && study->stats->lenient)
        sp_stats_request_check(study->stats, NULL); /* for its warnings */
    sp_notes_print(&notes, NULL);
    return done;
}

void sp_study_explain(SpStudy *study, size_t most)
{
    g_autoptr(GPtrArray) changed = sp_changed_pairs(study->comparison);
    if (!study->comparison->has_base || changed->len == 0)
        return;
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL); /* the pairs, and their jobs */
    for (guint i = 0; i < changed->len && (!most || i < most); i++) {
        SpPair *pair = changed->pdata[i];
        g_hash_table_add(wanted, pair);
        for (SpSide side = 0; side < SP_SIDES; side++) {
            for (guint j = 0; j < pair->runs[side]->len; j++)
                g_hash_table_add(wanted, (SpJob *)sp_pair_run(pair, side, j)->job);
        }
    }
    sp_study_read_for_causes(study, wanted);

    /* The same steps give the same pairs in the same order, but now with their costs. */
    study->sides[SP_BASE].shaping.with_shares = study->sides[SP_NEW].shaping.with_shares = true;
    g_auto(SpNotes) unsaid = {0};
    g_autoptr(SpComparison) fuller = pair_runs(study, &unsaid, NULL);
    fuller->is_gate = false; /* what can be read of the repeats may still explain a failure */
    for (guint i = 0; i < fuller->pairs->len; i++) {
        SpPair *pair = sp_comparison_pair(study->comparison, i);
        if (g_hash_table_contains(wanted, pair))
            pair->causes =
                sp_find_causes(fuller, sp_comparison_pair(fuller, i),
                               study->flags.compare.share || sp_change_at(pair->changes, 0)->share);
    }
}

static char **list_items(const SpStatsRequest *request)
{
    guint count = sp_stats_request_item_count(request);
    char **texts = g_new0(char *, count + 1);
    for (guint item = 0; item < count; item++)
        texts[item] = g_strdup(sp_stats_request_item_text(request, item));
    return texts;
}

bool sp_study_save(SpStudy *study, const char *path, bool *saved, GError **error)
{
    g_auto(SpNotes) unsaid = {0};
    g_autoptr(SpComparison) alone = pair_runs(study, &unsaid, error);
    if (!alone)
        return false;
    const char *damage = NULL;
    for (guint i = 0; !damage && i < alone->pairs->len; i++)
        damage = sp_pair_damage(alone, sp_comparison_pair(alone, i));
    *saved = !damage;
    if (damage) {
        sp_say("no baseline was saved: %s", damage);
        return true;
    }
    g_auto(SpBaselineTerms) terms = sp_study_terms(study);
    if (!sp_study_saves_every_stat(study))
        terms.stats = list_items(study->stats);
    return (!terms.stats || sp_stats_request_check(study->stats, error)) &&
           sp_baseline_save(path, study->sides[SP_NEW].runs, &terms, error);
}

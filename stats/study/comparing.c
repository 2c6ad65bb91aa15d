#include "stats/study/comparing.h"

#include "stats/compare/causes.h"
#include "stats/compare/check_scope.h"
#include "stats/compare/evidence.h"
#include "stats/compare/judge.h"
#include "stats/compare/pairing.h"
#include "stats/measure/cost_steps.h"
#include "stats/study/reading.h"
#include "stats/study/requests.h"
#include "stats/study/time_causes.h"
#include "stats/study/vetting.h"

/* A baseline's ratio to itself is 1, which says nothing for or against a bound. */
static bool drop_baselines(SpComparison *comparison, const SpBaselineRule *rule, GError **error)
{
    if (!rule->text || !sp_results_has_axis(comparison->sides[SP_NEW], rule->axis))
        return true;
    for (guint i = comparison->pairs->len; i-- > 0;) {
        if (sp_row_is_baseline(sp_comparison_pair(comparison, i)->rows[SP_NEW], rule))
            g_ptr_array_remove_index(comparison->pairs, i);
    }
    return comparison->pairs->len ||
           sp_fail(error, "--normalize: every job has %s, so there is nothing to check",
                   rule->text);
}

static SpComparison *pair_rows(const SpStudy *study, SpResults *const tables[SP_SIDES],
                               GError **error)
{
    const SpCompareFlags *flags = &study->flags.compare;
    g_autoptr(SpComparison) comparison =
        sp_comparison_new(tables[flags->baseline ? SP_NEW : SP_BASE], tables[SP_NEW]);
    comparison->base_name = study->flags.base ? study->flags.base : flags->baseline;
    comparison->is_gate = study->is_gate || study->purpose == SP_STUDY_SAVE;
    comparison->alpha = flags->alpha.given ? flags->alpha.value : SP_DEFAULT_ALPHA;
    comparison->allows_unequal_dumps = flags->allow_unequal_dumps;
    const SpResults *runs = study->sides[SP_NEW].runs;
    for (guint i = 0; i < runs->rows->len; i++) {
        const SpRow *run = sp_results_row(runs, i);
        if (!comparison->longest_run ||
            run->record->n_dumps > comparison->longest_run->record->n_dumps)
            comparison->longest_run = run;
    }
    if (!flags->baseline)
        sp_pair_by_name(comparison, sp_sides_are_single_runs(study));
    else if (!sp_pair_with_baselines(comparison, &study->sides[SP_NEW].shaping.baseline, error))
        return NULL;
    bool has_only_bounds =
        study->is_gate && study->purpose != SP_STUDY_SAVE && !comparison->has_base;
    if (has_only_bounds &&
        !drop_baselines(comparison, &study->sides[SP_NEW].shaping.normalize, error))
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
    if (tables[SP_BASE])
        tables[SP_BASE]->meets_another_sweep = tables[SP_NEW]->meets_another_sweep = true;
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

/* `take` gives a new reference to what is wanted of a side's runs. */
static SpComparison *pair_runs(const SpStudy *study, SpResults *(*take)(SpResults *runs),
                               SpNotes *notes, GError **error)
{
    SpResults *base = study->sides[SP_BASE].runs;
    SpResults *tables[] = {base ? take(base) : NULL, take(study->sides[SP_NEW].runs)};
    return shape_and_pair(study, tables, notes, error);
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
    return study->comparison != NULL;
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

static bool compares_every_stat(const SpStudy *study)
{
    return study->purpose == SP_STUDY_COMPARE && study->compares_all &&
           sp_checks_have_family(study->checks, SP_FAMILY_STAT);
}

bool sp_study_judge(SpStudy *study, bool keeps_first_only, GError **error)
{
    const SpCompareFlags *flags = &study->flags.compare;
    if (!sp_vet_runs(study, error))
        return false;
    g_auto(SpNotes) notes = {0};
    sp_comparison_free(study->comparison);
    study->comparison = pair_runs(study, sp_results_ref, &notes, error);
    for (guint i = 0; study->is_gate && i < study->checks->len; i++) {
        SpCheck *check = study->checks->pdata[i];
        check->is_known = check->family == SP_FAMILY_STAT && !sp_check_is_open_ended(check) &&
                          sp_stats_request_check_item(study->stats, check->item, NULL);
    }
    SpJudging judging = {study->checks,      flags->share,     study->tolerance,
                         flags->skip_nan,    keeps_first_only, compares_every_stat(study),
                         study->stats->query};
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

/* Adds a pair and its jobs to `wanted`, and to `fresh` those of them that weren't there. */
static void want_pair(SpPair *pair, GHashTable *wanted, GHashTable *fresh)
{
    g_hash_table_add(wanted, pair);
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; i < pair->runs[side]->len; i++) {
            SpJob *job = (SpJob *)sp_pair_run(pair, side, i)->job;
            if (g_hash_table_add(wanted, job))
                g_hash_table_add(fresh, job);
        }
    }
}

void sp_study_explain(SpStudy *study, size_t most, size_t most_profiled)
{
    g_autoptr(GPtrArray) changed = sp_changed_pairs(study->comparison);
    if (!study->comparison->has_base || changed->len == 0)
        return;
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) profiled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < changed->len && (!most || i < most); i++)
        want_pair(changed->pdata[i], wanted,
                  !most_profiled || i < most_profiled ? profiled : others);
    sp_study_read_for_causes(study, profiled,
                             most_profiled ? SP_PROFILES_QUIETLY : SP_PROFILES_TOO);
    sp_study_read_for_causes(study, others, SP_CONFIG_ONLY);
    SpTimeReader *reader = study->comparison->time_reader = sp_time_reader_new();
    sp_study_read_time_stats(study, reader, wanted);

    /* The same steps give the same pairs in the same order, but now with their costs. */
    study->sides[SP_BASE].shaping.with_shares = study->sides[SP_NEW].shaping.with_shares = true;
    g_auto(SpNotes) unsaid = {0};
    g_autoptr(SpComparison) fuller = pair_runs(study, sp_only_costs, &unsaid, NULL);
    fuller->is_gate = false; /* what can be read of the repeats may still explain a failure */
    for (guint i = 0; i < fuller->pairs->len; i++) {
        SpPair *pair = sp_comparison_pair(study->comparison, i);
        if (!g_hash_table_contains(wanted, pair))
            continue;
        pair->causes = sp_find_causes(fuller, sp_comparison_pair(fuller, i), pair->changes,
                                      study->profiles.rules, study->flags.compare.share);
        pair->causes->time = sp_study_account_for(study, reader, pair, pair->causes->settings);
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

static bool has_distributions(const SpResults *runs)
{
    for (guint i = 0; i < runs->rows->len; i++) {
        if (sp_results_row(runs, i)->record->samples)
            return true;
    }
    return false;
}

static bool save_every_stat(SpStudyFlags flags, const char *path, bool *saved, GError **error)
{
    flags.saves_every_stat = true;
    g_autoptr(SpStudy) study = sp_study_open(&flags, SP_STUDY_SAVE, error);
    return study && sp_study_read(study, error) && sp_study_save(study, path, saved, error);
}

bool sp_study_save(SpStudy *study, const char *path, bool *saved, GError **error)
{
    /* A bucket or a percentile can't be aligned or merged without the rest of its histogram. */
    if (!sp_study_saves_every_stat(study) && has_distributions(study->sides[SP_NEW].runs))
        return save_every_stat(study->flags, path, saved, error);
    g_auto(SpNotes) unsaid = {0};
    g_autoptr(SpComparison) alone =
        sp_vet_runs(study, error) ? pair_runs(study, sp_results_ref, &unsaid, error) : NULL;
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
    const SpStudySide *side = &study->sides[SP_NEW];
    for (guint i = 0; side->weights && i < side->runs->rows->len; i++) {
        const SpRow *run = sp_results_row(side->runs, i);
        run->record->weight = sp_value_real(
            *(const double *)g_hash_table_lookup(side->shaping.weights.by_job, run->job->name));
    }
    g_auto(SpBaselineTerms) terms = sp_study_terms(study);
    if (!sp_study_saves_every_stat(study)) {
        terms.stats = list_items(study->stats);
        g_autoptr(SpTimeReader) reader = sp_time_reader_new();
        sp_study_read_time_stats(study, reader, NULL);
    }
    return (!terms.stats || sp_stats_request_check(study->stats, error)) &&
           sp_baseline_save(path, study->sides[SP_NEW].runs, &terms, error);
}

#include "stats/study/vetting.h"

#include <sys/stat.h>

#include "stats/compare/check_scope.h"
#include "util/path.h"

static bool is_one_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_single_run(const SpStudySide *side, const char *path)
{
    const SpJob *job = sp_job_set_job(side->jobs, 0);
    if (side->saved || job->is_file || (path && is_one_file(job->dir, path)))
        return true;
    const SpYamlNode *root = sp_job_set_setting(side->jobs, "root");
    g_autofree char *beside = root ? g_path_get_dirname(root->path) : NULL;
    g_autofree char *top = root ? sp_resolve_path(beside, root->text) : NULL;
    return top && is_one_file(job->dir, top);
}

bool sp_sides_are_single_runs(const SpStudy *study)
{
    const SpStudySide *base = &study->sides[SP_BASE];
    if (!base->jobs)
        return false;
    bool is_base_single = is_single_run(base, study->flags.base);
    bool is_new_single = is_single_run(&study->sides[SP_NEW], study->flags.paths[0]);
    /* Where no verdict hangs on it, one run that was named may meet the only other. */
    return study->is_gate || base->saved ? is_base_single && is_new_single
                                         : is_base_single || is_new_single;
}

/* A file that is in both lists, either of which may be NULL; else NULL. */
static const char *find_shared(char *const *first, char *const *second)
{
    for (size_t i = 0; first && second && first[i] && second[i]; i++) {
        if (is_one_file(first[i], second[i]))
            return second[i];
    }
    return NULL;
}

static const char *find_shared_input(const SpStudy *study, const SpPair *pair, guint index)
{
    const SpRunFiles *files[SP_SIDES];
    for (SpSide side = 0; side < SP_SIDES; side++)
        files[side] = sp_job_scan((SpJob *)sp_pair_run(pair, side, index)->job,
                                  &study->comparison->sides[side]->jobs->globs);
    /* Two systems of one run are two things. */
    if (g_strcmp0(sp_pair_run(pair, SP_BASE, index)->job->system,
                  sp_pair_run(pair, SP_NEW, index)->job->system) != 0)
        return NULL;
    const char *shared = NULL;
    if (sp_checks_have_family(study->checks, SP_FAMILY_STAT))
        shared =
            find_shared(files[SP_BASE]->paths[SP_FILE_STATS], files[SP_NEW]->paths[SP_FILE_STATS]);
    if (!shared && sp_checks_have_costs(study->checks) && !study->flags.compare.base_metric)
        shared = find_shared(sp_run_files_profiles(files[SP_BASE]),
                             sp_run_files_profiles(files[SP_NEW]));
    return shared;
}

/* As when a link to the latest runs wasn't moved, or a job file with an absolute root was copied.
 */
static bool check_sides_differ(const SpStudy *study, GError **error)
{
    for (guint i = 0; !study->sides[SP_BASE].saved && i < study->comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(study->comparison, i);
        for (guint j = 0; j < MIN(pair->runs[SP_BASE]->len, pair->runs[SP_NEW]->len); j++) {
            const char *shared = find_shared_input(study, pair, j);
            if (!shared)
                continue;
            if (study->is_gate)
                return sp_fail_at(
                    error, shared, 0,
                    "both sides of '%s' read this one file, so it is compared with itself",
                    pair->name);
            sp_say("warning: both sides read %s, so '%s' is compared with itself", shared,
                   pair->name);
            return true;
        }
        /* It is only a warning, and so not worth a look at thousands of files. */
        if (!study->is_gate)
            break;
    }
    return true;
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
        return sp_fail(
            error,
            "nothing pairs up: %s; two runs of unlike names pair if you give their own directories",
            message);
    if (study->flags.runs.strict)
        return sp_fail(error, "--strict: %s", message);
    sp_say("warning: %s", message);
    return true;
}

bool sp_vet_jobs(const SpStudy *study, GError **error)
{
    for (SpSide side = 0; (study->is_gate || study->purpose == SP_STUDY_SAVE) && side < SP_SIDES;
         side++) {
        const SpJobSet *jobs = study->sides[side].jobs;
        if (jobs && jobs->omission)
            return sp_fail(error, "a check must see every job, but: %s", jobs->omission);
    }
    if (!study->comparison)
        return true;
    for (guint i = 0; i < study->checks->len; i++) {
        if (!sp_check_verify_where(study->checks->pdata[i], study->comparison, error))
            return false;
    }
    return check_lone_jobs(study, error) && check_sides_differ(study, error);
}

static bool check_dump_was_chosen(const SpResults *runs, GError **error)
{
    for (guint i = 0; runs && i < runs->rows->len; i++) {
        const SpRow *row = sp_results_row(runs, i);
        if (row->record->dump_choice)
            return sp_fail(
                error,
                "the statistics of '%s' were reset between dumps, so the last may be only the "
                "teardown; choose one with --dump, or 'dump:' in the job file: %s",
                row->name, row->record->dump_choice);
    }
    return true;
}

/* Whether any run has a cost outside the default category, or none has a profile to tell by. */
static bool rules_claim_something(const SpStudy *study)
{
    const char *fallback =
        sp_rules_category(study->profiles.rules, study->profiles.rules->fallback);
    bool has_profile = false;
    for (SpSide side = 0; side < SP_SIDES; side++) {
        const SpResults *runs = study->sides[side].runs;
        for (guint i = 0; runs && i < runs->rows->len; i++) {
            const SpRow *row = sp_results_row(runs, i);
            for (guint j = 0; j < row->n_cells; j++) {
                const SpMeasure *measure = sp_results_measure(runs, row->columns[j]);
                if (measure->family != SP_FAMILY_CATEGORY ||
                    sp_value_to_double(row->values[j]) == 0)
                    continue;
                if (!g_str_equal(measure->subject, fallback))
                    return true;
                has_profile = true;
            }
        }
    }
    return !has_profile;
}

static bool check_rules_suit(const SpStudy *study, GError **error)
{
    const SpRules *rules = study->profiles.rules;
    for (guint i = 0; study->is_gate && i < study->checks->len; i++) {
        const SpCheck *check = study->checks->pdata[i];
        if (check->family != SP_FAMILY_CATEGORY ||
            sp_check_covers_name(check, sp_rules_category(rules, rules->fallback)) ||
            sp_rules_find(rules, check->pattern) == SP_NO_CATEGORY)
            continue;
        return rules_claim_something(study) ||
               sp_check_fail(
                   check, error,
                   "this category is 0 in every run, as the rules '%s' name no function of "
                   "these profiles; choose others with --rules",
                   rules->origin);
    }
    return true;
}

/* Inside one sweep, a run that left nothing shows only as a hole among the others. */
static bool check_no_hole(const SpStudy *study, GError **error)
{
    const SpStudySide *side = &study->sides[SP_NEW];
    const SpShaping *shaping = &side->shaping;
    const SpBaselineRule *rule = shaping->baseline.text ? &shaping->baseline : &shaping->normalize;
    if (!rule->text || rule->axis >= SP_MAX_AXES)
        return true;
    SpHole hole = sp_find_hole(side->runs, rule, shaping->repeats | shaping->weight_axis);
    bool gets_a_verdict = shaping->baseline.text && hole.n_values == 2;
    return !hole.baseline || gets_a_verdict ||
           sp_fail(error,
                   "a check must see every job, but '%s' has no partner with %s=%s; if that is "
                   "as it should be, --exclude the name that it would have",
                   hole.baseline->name, sp_axis_name(side->jobs, rule->axis), hole.value);
}

bool sp_vet_runs(const SpStudy *study, GError **error)
{
    if (study->purpose == SP_STUDY_GATE && !study->flags.base && !check_no_hole(study, error))
        return false;
    bool needs_choice =
        study->reads_stats && (study->purpose == SP_STUDY_GATE || study->purpose == SP_STUDY_SAVE);
    for (SpSide side = SP_SIDES; needs_choice && side-- > 0;) {
        if (!check_dump_was_chosen(study->sides[side].runs, error))
            return false;
    }
    return check_rules_suit(study, error);
}

#include "stats/study/requests.h"

#include "stats/compare/check_scope.h"
#include "stats/study/cost_operands.h"
#include "stats/study/sides.h"
#include "stats/study/wanted.h"

#define MOST_JOBS_READ_ONCE 500

static const char *dump_of(const SpStudySide *side)
{
    const SpYamlNode *setting = side->jobs ? sp_job_set_setting(side->jobs, "dump") : NULL;
    if (side->saved)
        return side->saved->terms.dump;
    return setting ? setting->text : NULL;
}

static bool is_same_dump(const SpDumpChoice *a, const SpDumpChoice *b)
{
    return a->kind == b->kind &&
           (a->kind == SP_DUMP_NUMBER ? a->number == b->number : g_str_equal(a->text, b->text));
}

/* Both sides read the same dump: the one that either asks for. */
static bool open_stats_request(SpStudy *study, GError **error)
{
    const char *flag = study->flags.runs.dump;
    const SpStudySide *other = &study->sides[study->sides[SP_NEW].saved ? SP_NEW : SP_BASE];
    const char *own = flag ? flag : dump_of(&study->sides[SP_NEW]);
    const char *theirs = other->saved || !flag ? dump_of(other) : NULL;
    bool is_default = other->saved && !other->saved->terms.chose_dump;
    const char *chosen =
        flag || is_default || (own && other == &study->sides[SP_BASE]) ? flag : theirs;
    study->stats = sp_stats_request_new(study->jobs, chosen, error);
    if (!study->stats)
        return false;
    /* A baseline that is of several dumps holds their sum. */
    study->stats->sum_dumps =
        study->stats->dump.kind == SP_DUMP_ALL && (study->flags.sum_dumps || other->saved);
    if (study->flags.sum_dumps && !study->stats->sum_dumps)
        return sp_fail(error, "--sum-dumps needs several dumps: --dump all, or --dump A..B");
    if (sp_stats_request_has_dump_rows(study->stats) &&
        (study->checks->len || study->purpose == SP_STUDY_SAVE))
        return sp_fail(error, "a comparison takes one dump of each run; choose it with --dump, or "
                              "join them with --sum-dumps");
    if (!own || !theirs)
        return true;
    g_autoptr(SpStatsRequest) request = sp_stats_request_new(study->jobs, theirs, error);
    return request && (is_same_dump(&request->dump, &study->stats->dump) ||
                       sp_fail_at(error, study->flags.base, 0,
                                  "this is of the dump '%s', not '%s'; both sides need the same",
                                  theirs, own));
}

/* With `only_definitions`, those that have a label. */
static bool add_stats(SpStudy *study, const GPtrArray *checks, bool only_definitions,
                      GError **error)
{
    for (guint i = 0; i < checks->len; i++) {
        SpCheck *check = checks->pdata[i];
        const char *text = check->formula ? check->formula : check->pattern;
        if (check->family != SP_FAMILY_STAT || (only_definitions && !check->formula))
            continue;
        if (!sp_stats_request_add(study->stats, text ? text : SP_EVERY_STAT, check->node,
                                  &check->item, error))
            return check->origin && sp_error_place(error, check->origin, 0);
    }
    return true;
}

/* Definitions come first, so that a limit may name a label from any of these places. */
static bool add_compared_stats(SpStudy *study, GError **error)
{
    const SpBaseline *saved = study->sides[SP_BASE].saved;
    g_autoptr(GPtrArray) known = sp_checks_new();
    if (!sp_add_job_file_measures(known, study, error))
        return false;
    for (char **text = saved ? saved->terms.stats : NULL; text && *text; text++)
        sp_checks_add(known, SP_FAMILY_STAT, *text)->origin = g_strdup(study->flags.base);
    return add_stats(study, known, false, error) && add_stats(study, study->columns, true, error) &&
           add_stats(study, study->checks, false, error);
}

static bool limits_a_glob(const SpStudy *study)
{
    for (guint i = 0; study->is_gate && i < study->checks->len; i++) {
        const SpCheck *check = study->checks->pdata[i];
        if (check->family == SP_FAMILY_STAT && sp_check_is_open_ended(check))
            return true;
    }
    return false;
}

/* A report shows the usual stats beside any costs, unless a limit's glob could match them, and so
 * change its verdict. */
static bool add_shown_stats(SpStudy *study, GError **error)
{
    bool is_report = study->purpose == SP_STUDY_REPORT;
    bool has_named =
        is_report ? sp_checks_have_family(study->columns, SP_FAMILY_STAT) : study->columns->len > 0;
    bool follows_saved = !study->is_gate && sp_stats_request_item_count(study->stats);
    if (!add_stats(study, study->columns, false, error))
        return false;
    study->stats->has_default_columns = !has_named && !follows_saved && !limits_a_glob(study);
    if (study->stats->has_default_columns)
        sp_stat_query_add_defaults(study->stats->query);
    return true;
}

bool sp_study_saves_every_stat(const SpStudy *study)
{
    return study->columns->len == 0 || study->sides[SP_NEW].weights ||
           study->flags.saves_every_stat;
}

static bool request_stats(SpStudy *study, GError **error)
{
    if (!open_stats_request(study, error))
        return false;
    SpStatsRequest *request = study->stats;
    request->delta = study->flags.delta;
    request->weighted = study->sides[SP_NEW].weights && study->purpose != SP_STUDY_SAVE;
    request->want_cpus = study->is_gate;
    bool compares_stats = sp_checks_have_family(study->checks, SP_FAMILY_STAT);
    bool names_stats = sp_checks_have_family(study->columns, SP_FAMILY_STAT);
    request->lenient = compares_stats;

    switch (study->purpose) {
    case SP_STUDY_PROFILES:
        return true;
    case SP_STUDY_TABLE:
        study->reads_stats = names_stats || study->columns->len == 0;
        return add_shown_stats(study, error);
    case SP_STUDY_REPORT:
        study->reads_stats = compares_stats || sp_side_has_stats(study, SP_NEW);
        request->optional = study->checks->len && !compares_stats;
        if (!study->reads_stats && study->flags.compare.stats && names_stats)
            return sp_fail(error, "-s names a stat, but no run has statistics");
        /* Where `compare` would search every stat, a report compares its usual ones. */
        return (!compares_stats || study->compares_all || add_compared_stats(study, error)) &&
               add_shown_stats(study, error);
    case SP_STUDY_SAVE:
        if (!sp_study_saves_every_stat(study))
            break;
        study->reads_stats = request->lenient = true;
        request->optional = !compares_stats && !names_stats && !sp_side_has_stats(study, SP_NEW);
        return sp_stats_request_add(request, SP_EVERY_STAT, NULL, NULL, error);
    default:
        names_stats = false;
    }
    study->reads_stats = compares_stats || names_stats;
    request->lenient = true;
    request->optional = !study->reads_stats;
    return !study->reads_stats ||
           (add_compared_stats(study, error) &&
            (!names_stats || add_stats(study, study->columns, false, error)));
}

static bool check_metrics(const SpStudy *study, GError **error)
{
    if (!sp_several_metrics(&study->flags.source))
        return true;
    if (study->sides[SP_BASE].saved)
        return sp_fail(error, "a saved baseline holds one metric, so give one --metric");
    if (study->flags.compare.base_metric)
        return sp_fail(error, "--base-metric stands for one --metric, and there are several");
    return !sp_formulas_use_costs(study->stats) ||
           sp_fail(error, "a cost in a formula is in one metric, so give one --metric");
}

static bool request_profiles(SpStudy *study, GError **error)
{
    SpProfileRequest *request = &study->profiles;
    SpPurpose purpose = study->purpose;
    if (!check_metrics(study, error) ||
        !sp_make_profile_request(request, &study->flags.source, sp_study_jobs_with(study, "rules"),
                                 true, error))
        return false;
    bool are_needed = purpose == SP_STUDY_PROFILES || sp_formulas_use_costs(study->stats) ||
                      sp_checks_have_costs(study->checks) ||
                      (purpose != SP_STUDY_GATE && sp_checks_have_costs(study->columns));
    if (are_needed && sp_stats_request_has_dump_rows(study->stats))
        return sp_fail(error, "a profile is of the whole run, so it has no value for each dump");
    study->reads_profiles = are_needed || purpose == SP_STUDY_SAVE || purpose == SP_STUDY_REPORT;
    study->reads_config = purpose == SP_STUDY_SAVE;
    /* People often trace only a few of their runs. */
    request->optional = !are_needed && (study->reads_stats || purpose != SP_STUDY_REPORT);
    study->stats->cpu_numbers = request->cpu_numbers;
    request->want_categories = purpose != SP_STUDY_PROFILES;
    request->want_instructions =
        sp_checks_have_family(study->checks->len ? study->checks : study->columns,
                              SP_FAMILY_INSTRUCTION) ||
        sp_formulas_use(study->stats, SP_FAMILY_INSTRUCTION);
    bool measures_functions = sp_checks_have_family(study->checks, SP_FAMILY_SYMBOL) ||
                              sp_checks_have_family(study->columns, SP_FAMILY_SYMBOL) ||
                              sp_formulas_use(study->stats, SP_FAMILY_SYMBOL);
    study->defers_functions = purpose == SP_STUDY_REPORT && !measures_functions &&
                              study->jobs->jobs->len > MOST_JOBS_READ_ONCE;
    request->want_functions = measures_functions || purpose == SP_STUDY_SAVE ||
                              (study->checks->len && !study->defers_functions);
    request->want_origin = study->checks->len || purpose == SP_STUDY_SAVE;
    request->want_claims =
        purpose == SP_STUDY_SAVE || sp_checks_have_family(study->checks, SP_FAMILY_CATEGORY);
    return true;
}

bool sp_study_uses_categories(const SpStudy *study)
{
    return sp_checks_have_family(study->checks->len ? study->checks : study->columns,
                                 SP_FAMILY_CATEGORY) ||
           sp_formulas_use(study->stats, SP_FAMILY_CATEGORY);
}

SpBaselineTerms sp_study_terms(const SpStudy *study)
{
    const char *dump = study->stats->dump.text;
    return (SpBaselineTerms){
        .dump = g_strdup(dump ? dump : "last"),
        .chose_dump = dump != NULL,
        .profile_options =
            sp_describe_profile_flags(&study->flags.source, sp_job_set_job(study->jobs, 0)->system),
        .rules = sp_rules_digest(study->profiles.rules),
    };
}

/* The built-in rules gain categories over the releases, and a baseline keeps those of its own. */
static void follow_saved_rules(SpStudy *study, const SpBaseline *saved)
{
    static const char *const earlier[] = {"linux-1.0", "libc-1.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++) {
        if (!g_str_has_prefix(earlier[i], study->profiles.rules->origin))
            continue;
        g_autoptr(SpRules) rules = sp_rules_load(earlier[i], ".", NULL);
        g_autofree char *digest = sp_rules_digest(rules);
        if (g_str_equal(digest, saved->terms.rules)) {
            sp_rules_free(study->profiles.rules);
            study->profiles.rules = g_steal_pointer(&rules);
        }
    }
}

/* Costs that were taken another way can be neither compared nor offered as causes. */
static bool check_saved_terms(SpStudy *study, SpBaseline *saved, const char *path, GError **error)
{
    follow_saved_rules(study, saved);
    study->profiles.read.ticks_are_starts =
        saved->is_first_edition &&
        (study->purpose == SP_STUDY_GATE || study->purpose == SP_STUDY_COMPARE);
    g_auto(SpBaselineTerms) terms = sp_study_terms(study);
    const GPtrArray *wanted = study->checks->len ? study->checks : study->columns;
    bool needs_costs = sp_checks_have_costs(wanted) || sp_formulas_use_costs(study->stats);
    bool needs_rules =
        sp_study_uses_categories(study) || (needs_costs && study->flags.source.no_idle);
    if (study->profiles.want_instructions)
        return sp_fail_at(error, path, 0,
                          "a baseline keeps no instructions; compare the runs themselves");
    saved->has_other_options = !g_str_equal(terms.profile_options, saved->terms.profile_options);
    saved->has_other_rules = !g_str_equal(terms.rules, saved->terms.rules);
    if (saved->has_other_options && needs_costs)
        return sp_fail_at(
            error, path, 0,
            "its profiles were read with the flags [%s], not [%s]; use those, or save it again",
            saved->terms.profile_options, terms.profile_options);
    /* Its ready formulas were worked out once, for the CPUs that were chosen then. */
    if (saved->has_other_options && saved->terms.stats && sp_stats_request_uses_cpus(study->stats))
        return sp_fail_at(
            error, path, 0,
            "its stats were read with the flags [%s], not [%s]; use those, or save it again",
            saved->terms.profile_options, terms.profile_options);
    if (saved->has_other_rules && needs_rules)
        return sp_fail_at(
            error, path, 0,
            "its categories come from other rules than '%s'; use those, or save it again",
            study->profiles.rules->origin);
    return true;
}

bool sp_study_make_requests(SpStudy *study, GError **error)
{
    if (!request_stats(study, error) || !request_profiles(study, error))
        return false;
    SpBaseline *base = study->sides[SP_BASE].saved;
    SpBaseline *only = study->sides[SP_NEW].saved;
    return (!base || check_saved_terms(study, base, study->flags.base, error)) &&
           (!only || check_saved_terms(study, only, study->flags.paths[0], error));
}

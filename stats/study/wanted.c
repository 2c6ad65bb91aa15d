#include "stats/study/wanted.h"

#include "stats/measure/pareto.h"
#include "stats/study/sides.h"

bool sp_flags_have_limits(const SpCompareFlags *flags)
{
    for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
        if (flags->limits[kind])
            return true;
    }
    return flags->checks != NULL;
}

/* For a report, any of these asks for a comparison, which then says what else it needs. */
static bool asks_to_compare(const SpStudy *study)
{
    const SpCompareFlags *flags = &study->flags.compare;
    if (study->purpose != SP_STUDY_REPORT)
        return study->purpose == SP_STUDY_COMPARE || study->purpose == SP_STUDY_GATE;
    return study->flags.base || flags->baseline || flags->symbols || flags->instructions ||
           flags->tolerance || sp_flags_have_limits(flags);
}

static bool add_limits(GPtrArray *checks, const SpStudy *study, GError **error)
{
    const SpCompareFlags *flags = &study->flags.compare;
    const SpYamlNode *setting = sp_job_set_setting(sp_study_jobs_with(study, "checks"), "checks");
    if (!flags->checks && setting && !sp_checks_add_list(checks, setting, error))
        return false;
    for (char **path = flags->checks; path && *path; path++) {
        if (!sp_checks_add_file(checks, *path, error))
            return false;
    }
    guint n_from_file = checks->len;
    for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
        for (char **text = flags->limits[kind]; text && *text; text++) {
            if (!sp_checks_add_flag(checks, n_from_file, kind, *text, error))
                return false;
        }
    }
    /* A check whose limits the flags replaced stays only if it defines its stat. */
    for (guint i = checks->len; i--;) {
        const SpCheck *check = checks->pdata[i];
        if (!sp_check_has_limit(check, SP_MAX_DROP, SP_MAX) && !check->formula)
            g_ptr_array_remove_index(checks, i);
    }
    return true;
}

static void add_named_measures(GPtrArray *checks, const SpCompareFlags *flags)
{
    for (char **text = flags->stats; text && *text; text++)
        sp_checks_add_measure(checks, *text);
    if (flags->categories)
        sp_checks_add(checks, SP_FAMILY_CATEGORY, NULL);
    if (flags->symbols)
        sp_checks_add(checks, SP_FAMILY_SYMBOL, NULL);
    if (flags->instructions)
        sp_checks_add(checks, SP_FAMILY_INSTRUCTION, NULL);
}

bool sp_add_job_file_measures(GPtrArray *checks, const SpStudy *study, GError **error)
{
    const SpYaml *job_file = sp_study_jobs_with(study, "stats")->job_file;
    if (!job_file)
        return true;
    g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(sp_yaml_root(job_file), "stats", error);
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const SpYamlNode *node = nodes->pdata[i];
        SpCheck *check = sp_checks_add_measure(checks, node->text);
        check->node = node;
        check->origin = g_strdup_printf("%s:%" G_GUINT64_FORMAT, node->path, node->line);
    }
    return nodes != NULL;
}

/* With no measure named: the stats of a saved baseline or of the job file, or else all there is. */
static bool choose_what_to_compare(SpStudy *study, GError **error)
{
    const SpStudySide *base = &study->sides[SP_BASE];
    bool has_stats =
        sp_side_has_stats(study, SP_NEW) && (!base->jobs || sp_side_has_stats(study, SP_BASE));
    SpFamily family = SP_FAMILY_STAT;
    if (study->flags.compare.share || !has_stats) {
        bool has_rules = study->flags.source.rules ||
                         sp_job_set_setting(sp_study_jobs_with(study, "rules"), "rules");
        family = has_rules ? SP_FAMILY_CATEGORY : SP_FAMILY_SYMBOL;
    } else if (base->saved && base->saved->terms.stats) {
        for (char **text = base->saved->terms.stats; *text; text++)
            sp_checks_add(study->checks, SP_FAMILY_STAT, *text);
    } else if (!sp_add_job_file_measures(study->checks, study, error)) {
        return false;
    }
    study->compares_all = study->checks->len == 0;
    if (study->compares_all)
        sp_checks_add(study->checks, family, NULL);
    return true;
}

static bool needs_base(const GPtrArray *checks)
{
    for (guint i = 0; i < checks->len; i++) {
        if (sp_check_has_limit(checks->pdata[i], SP_MAX_DROP, SP_MAX_CHANGE))
            return true;
    }
    return false;
}

static bool find_checks(SpStudy *study, GError **error)
{
    if (study->purpose != SP_STUDY_COMPARE && !add_limits(study->checks, study, error))
        return false;
    study->is_gate = study->checks->len > 0;
    if (!study->is_gate && study->purpose == SP_STUDY_GATE)
        return sp_fail(error, "there are no limits to check; give --max-drop, --max-rise, "
                              "--max-change or --checks FILE, or add 'checks:' to the job file");
    bool has_base = study->flags.base || study->flags.compare.baseline;
    if (!has_base && (!study->is_gate || needs_base(study->checks)))
        return sp_fail(error, "nothing to compare with; give BASE and NEW, a saved baseline and "
                              "NEW, or --baseline AXIS=VALUE");
    if (!study->is_gate)
        add_named_measures(study->checks, &study->flags.compare);
    return study->checks->len || choose_what_to_compare(study, error);
}

static bool find_tolerance(SpStudy *study, GError **error)
{
    const SpCompareFlags *flags = &study->flags.compare;
    study->tolerance.amount = sp_value_integer(0);
    if (!flags->tolerance)
        return true;
    if (study->is_gate)
        return sp_fail(error, "--tolerance doesn't apply where there are limits");
    if (!sp_limit_parse(SP_MAX_CHANGE, flags->tolerance, &study->tolerance, error)) {
        g_prefix_error(error, "--tolerance: ");
        return false;
    }
    return study->tolerance.scale != SP_LIMIT_POINTS ||
           (flags->share && !sp_checks_have_family(study->checks, SP_FAMILY_STAT)) ||
           sp_fail(error, "a --tolerance in points needs --share, and no stats");
}

static bool has_column_for(const SpStudy *study, const char *name)
{
    SpFamily family = sp_family_of(name);
    for (guint i = 0; i < study->columns->len; i++) {
        const SpCheck *check = study->columns->pdata[i];
        if (check->family == family &&
            g_strcmp0(check->pattern, name + strlen(sp_family_prefix(family))) == 0)
            return true;
    }
    return false;
}

static bool add_goals(SpStudy *study, GError **error)
{
    study->goals = sp_parse_goals(study->flags.pareto, error);
    for (guint i = 0; study->goals && i < study->goals->len; i++) {
        const char *name = g_array_index(study->goals, SpGoal, i).measure;
        guint axis;
        if (!has_column_for(study, name) && !sp_job_set_find_axis(study->jobs, name, &axis, NULL))
            sp_checks_add_measure(study->columns, name);
    }
    return study->goals != NULL;
}

bool sp_study_find_wanted(SpStudy *study, GError **error)
{
    const SpCompareFlags *flags = &study->flags.compare;
    const SpBaseline *saved = study->sides[SP_NEW].saved;
    add_named_measures(study->columns, flags);
    bool shows_table = study->purpose == SP_STUDY_TABLE || study->purpose == SP_STUDY_REPORT;
    for (char **text = saved && !study->columns->len ? saved->terms.stats : NULL; text && *text;
         text++)
        sp_checks_add(study->columns, SP_FAMILY_STAT, *text);
    bool has_named =
        study->purpose == SP_STUDY_REPORT ? flags->stats != NULL : study->columns->len > 0;
    if (shows_table && !has_named && !sp_add_job_file_measures(study->columns, study, error))
        return false;
    if (study->flags.pareto && !add_goals(study, error))
        return false;
    if (study->purpose == SP_STUDY_SAVE)
        return add_limits(study->checks, study, error);
    if (asks_to_compare(study) && (!find_checks(study, error) || !find_tolerance(study, error)))
        return false;
    return !flags->share ||
           sp_checks_have_costs(study->checks->len ? study->checks : study->columns) ||
           sp_fail(error, "--share is for categories and symbols, and only stats are %s",
                   study->checks->len ? "compared" : "shown");
}

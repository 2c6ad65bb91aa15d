#include "stats/compare/check_scope.h"

#include <fnmatch.h>

#include "stats/measure/stat_glob.h"
#include "stats/profile/subtree.h"
#include "util/text.h"

/* In `where`, it stands for the job's name, unless it is an axis. */
#define JOB_KEY "job"

/* Only * and ? are special, as C++ names hold brackets. GLib's patterns abort on bad UTF-8. */
static bool glob_matches(const char *glob, const char *name)
{
    g_autoptr(GString) escaped = g_string_new(glob);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "[", "\\[", 0);
    return fnmatch(escaped->str, name, 0) == 0;
}

static bool has_value(const SpPair *pair, const char *name, const char *wanted)
{
    const char *value = sp_pair_value(pair, name);
    if (value)
        return sp_axis_value_matches(value, wanted);
    return g_str_equal(name, JOB_KEY) && glob_matches(wanted, pair->name);
}

bool sp_check_covers_pair(const SpCheck *check, const SpPair *pair)
{
    for (guint i = 0; i < check->where->len; i++) {
        const SpCondition *condition = &g_array_index(check->where, SpCondition, i);
        char **value = condition->values;
        while (*value && !has_value(pair, condition->name, *value))
            value++;
        if (!*value)
            return false;
    }
    return true;
}

static bool verify_value(const SpCheck *check, const SpComparison *comparison, const char *name,
                         const char *value, GError **error)
{
    bool is_known = g_str_equal(name, JOB_KEY);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        if (has_value(sp_comparison_pair(comparison, i), name, value))
            return true;
        is_known |= sp_pair_value(sp_comparison_pair(comparison, i), name) != NULL;
    }
    guint axis;
    if (!is_known && !sp_results_find_axis(comparison->sides[SP_NEW], name, &axis, error))
        return sp_error_place(error, check->origin, 0);
    return sp_check_fail(check, error, "no job that is compared has %s=%s, so this checks nothing",
                         name, value);
}

bool sp_check_verify_where(const SpCheck *check, const SpComparison *comparison, GError **error)
{
    for (guint i = 0; i < check->where->len; i++) {
        const SpCondition *condition = &g_array_index(check->where, SpCondition, i);
        const SpResults *results = comparison->sides[SP_NEW];
        guint axis;
        if (sp_job_set_find_axis(results->jobs, condition->name, &axis, NULL) &&
            sp_job_set_axis(results->jobs, axis)->repeat && !sp_results_has_axis(results, axis))
            return sp_check_fail(check, error, "'where' can't choose among the repeats '%s'",
                                 condition->name);
        for (char **value = condition->values; *value; value++) {
            if (!verify_value(check, comparison, condition->name, *value, error))
                return false;
        }
    }
    for (guint i = 0; i < comparison->pairs->len; i++) {
        if (sp_check_covers_pair(check, sp_comparison_pair(comparison, i)))
            return true;
    }
    return sp_check_fail(check, error, "no job meets all of 'where', so this checks nothing");
}

bool sp_check_covers_name(const SpCheck *check, const char *name)
{
    if (!check->pattern)
        return check->family != SP_FAMILY_STAT || !sp_stat_is_about_host(name);
    if (check->family == SP_FAMILY_STAT)
        return g_str_equal(check->pattern, name) || sp_stat_glob_matches(check->pattern, name);
    return sp_function_is_named(name, check->pattern, NULL) ||
           (sp_check_is_open_ended(check) && glob_matches(check->pattern, name));
}

bool sp_check_covers_measure(const SpCheck *check, const SpMeasure *measure)
{
    const char *label = measure->name + strlen(sp_family_prefix(measure->family));
    return measure->family == check->family &&
           (sp_check_covers_name(check, measure->subject) || g_strcmp0(check->pattern, label) == 0);
}

bool sp_check_leaves_out_host(const SpCheck *check, const char *name)
{
    return check->family == SP_FAMILY_STAT && check->pattern &&
           !check->pattern[strspn(check->pattern, "*")] && sp_stat_is_about_host(name);
}

bool sp_check_is_open_ended(const SpCheck *check)
{
    return !check->pattern || strpbrk(check->pattern, "*?");
}

static char *suggest_name(const SpCheck *check, const SpMeasures *measures)
{
    g_autofree const char **names = g_new0(const char *, measures->list->len + 1);
    guint count = 0;
    for (guint i = 0; i < measures->list->len; i++) {
        const SpMeasure *measure = sp_measure_at(measures, i);
        if (measure->family == check->family && !measure->is_share &&
            !g_str_equal(measure->subject, check->pattern))
            names[count++] = measure->subject;
    }
    if (check->family == SP_FAMILY_CATEGORY && count)
        return sp_suggest(check->pattern, names);
    g_autoptr(GPtrArray) nearest = sp_nearest_names(check->pattern, names, count, 1);
    if (nearest->len)
        return g_strdup_printf("did you mean '%s'?", (const char *)nearest->pdata[0]);
    return g_strdup(check->family == SP_FAMILY_STAT ? "'stats --list' shows the names"
                                                    : "'profile -n 0' shows the names");
}

bool sp_check_fail_unmatched(const SpCheck *check, const SpMeasures *measures, GError **error)
{
    g_autofree char *advice = suggest_name(check, measures);
    return sp_check_fail(check, error, "'%s%s' matches no measure of any run; %s",
                         sp_family_prefix(check->family), check->pattern, advice);
}

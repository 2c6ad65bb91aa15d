#include "stats/measure/shaping.h"

#include "stats/measure/cost_steps.h"

/* No step collapses the inner axes, so naming them changes nothing. */
static bool parse_axes(const SpJobSet *jobs, const char *text, SpAxes *axes, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++) {
        guint axis;
        if (!sp_find_axis(jobs, g_strstrip(*name), &axis, error))
            return false;
        if (axis == SP_AXIS_JOB)
            return sp_job_set_find_axis(jobs, *name, &axis, error);
        *axes |= SP_AXIS_BIT(axis) & SP_JOB_SET_AXES;
    }
    return true;
}

static bool parse_rule(SpShaping *shaping, SpBaselineRule *rule, const char *match,
                       const SpJobSet *jobs, GError **error)
{
    if (!rule->text)
        return true;
    const char *equals = strchr(rule->text, '=');
    if (!equals)
        return sp_fail(error, "%s takes AXIS=VALUE, such as l1d=16kB or job=base, not '%s'",
                       rule->flag, rule->text);
    g_autofree char *name = g_strndup(rule->text, (size_t)(equals - rule->text));
    rule->value = equals + 1;
    rule->has_match = match != NULL;
    if (!sp_find_axis(jobs, name, &rule->axis, error) ||
        (match && !parse_axes(jobs, match, &rule->match, error)))
        return false;
    shaping->named |= (SP_AXIS_BIT(rule->axis) | rule->match) & SP_JOB_SET_AXES;
    return !(rule->match & SP_AXIS_BIT(rule->axis)) ||
           sp_fail(error, "--match can't name '%s', on which the baseline differs", name);
}

static bool parse_baselines(SpShaping *shaping, const SpShapeFlags *flags, const char *baseline,
                            const SpJobSet *jobs, GError **error)
{
    shaping->normalize = (SpBaselineRule){.flag = "--normalize", .text = flags->normalize};
    shaping->baseline = (SpBaselineRule){.flag = "--baseline", .text = baseline};
    if (flags->match && !flags->normalize && !baseline)
        return sp_fail(error, "--match goes with --normalize or --baseline AXIS=VALUE");
    if (!parse_rule(shaping, &shaping->baseline, flags->match, jobs, error))
        return false;
    if (shaping->named & shaping->repeats)
        return sp_fail(error,
                       "--baseline and its --match can't name an axis whose values are repeats");
    return parse_rule(shaping, &shaping->normalize, baseline ? NULL : flags->match, jobs, error);
}

bool sp_shaping_init(SpShaping *shaping, const SpShapeFlags *flags, const char *baseline,
                     const SpJobSet *jobs, GError **error)
{
    *shaping = (SpShaping){
        .repeats = flags->each_repeat ? 0 : sp_job_set_repeat_axes(jobs),
        .has_groups = flags->group_by || flags->summary,
        .has_group_by = flags->group_by != NULL,
        .summary = flags->summary,
        .has_pivot = flags->pivot != NULL,
    };
    for (char **text = flags->group_by; text && *text; text++) {
        if (!parse_axes(jobs, *text, &shaping->group_by, error))
            return false;
    }
    if (!parse_baselines(shaping, flags, baseline, jobs, error) ||
        (flags->pivot && !sp_find_axis(jobs, flags->pivot, &shaping->pivot, error)))
        return false;

    /* The axes of a pivot and of a comparison must outlast the groups. */
    SpAxes lasting = (flags->pivot ? SP_AXIS_BIT(shaping->pivot) : 0) |
                     (baseline ? SP_AXIS_BIT(shaping->baseline.axis) | shaping->baseline.match : 0);
    shaping->named |= (shaping->group_by | lasting) & SP_JOB_SET_AXES;
    if (!flags->group_by)
        shaping->group_by = shaping->named & ~shaping->normalize.match;
    shaping->group_by |= lasting & SP_JOB_SET_AXES;
    return true;
}

void sp_shaping_clear(SpShaping *shaping)
{
    g_clear_pointer(&shaping->weights.by_job, g_hash_table_unref);
}

void sp_shaping_keep(SpShaping *shaping, const SpJobSet *jobs, const char *name)
{
    guint axis;
    if (!sp_job_set_find_axis(jobs, name, &axis, NULL))
        return;
    shaping->named |= SP_AXIS_BIT(axis);
    shaping->group_by |= shaping->has_group_by ? 0 : SP_AXIS_BIT(axis);
}

static bool weights_fit(const SpResults *runs, const SpShaping *shaping, SpAxes axes)
{
    SpWeightFit fit = sp_fit_weights(runs, &shaping->weights, axes);
    return fit.has_several && !fit.exceeds_whole;
}

static SpAxes axes_named_like_points(const SpJobSet *jobs)
{
    static const char *const names[] = {"point",    "simpoint", "cpt", "checkpoint",
                                        "interval", "cluster",  NULL};
    SpAxes axes = 0;
    for (guint axis = 0; axis < jobs->axes->len; axis++) {
        g_autofree char *name = g_ascii_strdown(sp_axis_name(jobs, axis), -1);
        axes |= g_strv_contains(names, name) ? SP_AXIS_BIT(axis) : 0;
    }
    return axes;
}

/* The axes that tell weighted groups apart. A group is one program's points, so its weights come
 * to at most 1. Where that takes more axes than --group-by names, the groups are a later step. */
static SpAxes weighted_axes(const SpResults *runs, const SpShaping *shaping, SpAxes repeats)
{
    const SpJobWeights *weights = &shaping->weights;
    bool named_are_programs = !shaping->summary && weights_fit(runs, shaping, shaping->named);
    SpAxes points = shaping->weight_axis;
    if (!points && !(shaping->has_group_by && named_are_programs))
        points = axes_named_like_points(runs->jobs) & ~shaping->named;
    SpAxes outer = runs->axes & SP_JOB_SET_AXES & ~points & ~repeats;
    if (points ? sp_fit_weights(runs, weights, outer).has_several
               : repeats && weights_fit(runs, shaping, outer))
        return outer;
    if (named_are_programs)
        return shaping->named;

    /* Nothing says which axis is the points'. Names go from the general to the particular. */
    SpAxes axes = shaping->named;
    SpAxes finest = axes; /* that leave several jobs in a group */
    SpAxes others = outer & sp_results_name_axes(runs) & ~axes;
    for (guint axis = 0; axis < runs->jobs->axes->len; axis++) {
        axes |= others & SP_AXIS_BIT(axis);
        if (!(others & SP_AXIS_BIT(axis)) || !sp_fit_weights(runs, weights, axes).has_several)
            continue;
        if (weights_fit(runs, shaping, axes))
            return axes;
        finest = axes;
    }
    if (shaping->summary)
        return finest;
    return (points | repeats) && !shaping->has_group_by ? outer : shaping->named;
}

/* Repeats of a point share its weight. Weights by job may have been shared out already, or be those
 * of points that are marked as repeats, so there the sums must call for it. */
static bool repeats_share_weights(const SpResults *runs, const SpShaping *given,
                                  const SpShaping *shared, SpAxes repeats)
{
    if (!shared->weights.copies || given->weight_axis)
        return shared->weights.copies && !(given->weight_axis & repeats);
    SpWeightFit before = sp_fit_weights(runs, &given->weights, weighted_axes(runs, given, repeats));
    SpWeightFit after =
        sp_fit_weights(runs, &shared->weights, weighted_axes(runs, shared, repeats));
    return before.exceeds_whole ||
           (before.falls_short && !after.falls_short && !after.exceeds_whole);
}

static SpResults *weigh(SpResults *runs, const SpShaping *given, SpAxes repeats, SpNotes *notes)
{
    g_autoptr(GHashTable) copies = repeats ? sp_count_copies(runs, &given->weights, repeats) : NULL;
    SpShaping shared = *given;
    shared.weights.copies = copies;
    const SpShaping *shaping =
        repeats_share_weights(runs, given, &shared, repeats) ? &shared : given;
    return sp_weigh(runs, shaping->query, &shaping->weights, weighted_axes(runs, shaping, repeats),
                    notes);
}

/* If the repeats are all that the groups collapse, they are the members of those groups. An axis
 * that a filter left one value of still counts, or the filter would change what a sum adds. */
static bool groups_are_of_repeats(const SpResults *runs, const SpShaping *shaping, SpAxes repeats)
{
    SpAxes others = runs->axes & SP_JOB_SET_AXES & ~repeats;
    return shaping->has_groups && !shaping->normalize.text &&
           !(sp_results_name_axes(runs) & others & ~shaping->group_by) &&
           sp_count_parts(runs->rows, shaping->group_by) == sp_count_parts(runs->rows, others);
}

/* The share of a sum is not the sum of the shares. */
static bool shares_come_last(const SpShaping *shaping)
{
    return g_strcmp0(shaping->summary, "sum") == 0;
}

SpResults *sp_shape_experiments(SpResults *runs, const SpShaping *shaping, SpNotes *notes,
                                GError **error)
{
    SpResults *results = sp_results_ref(runs);
    SpAxes repeats = shaping->repeats & ~shaping->named;
    if (shaping->weights.by_job)
        sp_results_advance(&results, weigh(results, shaping, repeats, notes));
    if (shaping->with_shares && !shares_come_last(shaping))
        sp_results_advance(&results, sp_add_shares(results));
    if (repeats && !shaping->weights.by_job && !groups_are_of_repeats(runs, shaping, repeats))
        sp_results_advance(&results, sp_average_repeats(results, repeats, shaping->named, notes));
    if (shaping->normalize.text)
        sp_results_advance(&results, sp_normalize(results, &shaping->normalize, notes, error));
    return results;
}

static SpResults *without_axes(SpResults *results, SpAxes keep)
{
    SpResults *copy = sp_results_copy(results);
    copy->axes &= keep | ~SP_JOB_SET_AXES;
    return copy;
}

SpResults *sp_shape_groups(SpResults *experiments, const SpShaping *shaping, SpNotes *notes)
{
    if (!shaping->has_groups)
        return sp_results_ref(experiments);
    const SpBaselineRule *rule = &shaping->normalize;
    SpAxes keep = shaping->group_by & experiments->axes;
    if (rule->text && (SP_AXIS_BIT(rule->axis) & SP_JOB_SET_AXES & ~keep))
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "the groups include the baselines, whose ratios are 1; name %s in --group-by "
                     "to keep them apart",
                     sp_axis_name(experiments->jobs, rule->axis));

    /* Groups of one group each would only lose n and the spread. */
    bool are_single = experiments->is_grouped &&
                      sp_count_parts(experiments->rows, keep) ==
                          sp_count_parts(experiments->rows, sp_outer_axes(experiments));
    const char *summary = shaping->summary ? shaping->summary : rule->text ? "geomean" : "mean";
    SpResults *groups = are_single ? without_axes(experiments, keep)
                                   : sp_summarize_groups(experiments, keep, summary, notes);
    if (shaping->with_shares && shares_come_last(shaping))
        sp_results_advance(&groups, sp_add_shares(groups));
    return groups;
}

SpResults *sp_shape(SpResults *runs, const SpShaping *shaping, SpNotes *notes, GError **error)
{
    g_autoptr(SpResults) experiments = sp_shape_experiments(runs, shaping, notes, error);
    return experiments ? sp_shape_groups(experiments, shaping, notes) : NULL;
}

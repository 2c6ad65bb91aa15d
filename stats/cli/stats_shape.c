#include "stats/cli/stats_shape.h"

#include "stats/format/simpoint/job_weights.h"
#include "stats/measure/grid_groups.h"
#include "stats/measure/grid_normalize.h"
#include "stats/measure/summary.h"
#include "util/text.h"

#define AT(field) offsetof(SpShapeFlags, field)

const SpFlag sp_shape_flags[] = {
    {"each-repeat", 0, SP_FLAG_SWITCH, AT(each_repeat), NULL,
     "A row for each repeat, in place of their mean"},
    {"weights", 0, SP_FLAG_TEXT, AT(weights), "FILE|AXIS",
     "Weighted groups (SimPoints), by a CSV file of job,weight or by an axis"},
    {"normalize", 0, SP_FLAG_TEXT, AT(normalize), "AXIS=VALUE",
     "Ratios to the job that has this value, and agrees on the other axes"},
    {"match", 0, SP_FLAG_TEXT, AT(match), "AXIS,...",
     "The axes that such a baseline must agree on (default: all from the names)"},
    {"group-by", 0, SP_FLAG_LIST, AT(group_by), "AXIS,...",
     "Collapse the other axes, with n and the standard deviation"},
    {"summary", 0, SP_FLAG_TEXT, AT(summary), SP_SUMMARY_NAMES,
     "A group's value (default: mean, or geomean after --normalize)"},
    {"pivot", 0, SP_FLAG_TEXT, AT(pivot), "AXIS", "A column for each value of this axis"},
    {0},
};

static uint64_t bit_of(guint axis)
{
    return axis < SP_MAX_AXES ? UINT64_C(1) << axis : 0;
}

/* Dumps are never collapsed, so naming them changes nothing. */
static bool parse_axes(const SpJobSet *jobs, const char *text, uint64_t *axes, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++) {
        guint axis;
        if (sp_job_set_find_axis(jobs, g_strstrip(*name), &axis, NULL))
            *axes |= bit_of(axis);
        else if (!g_str_equal(*name, "dump"))
            return sp_job_set_find_axis(jobs, *name, &axis, error);
    }
    return true;
}

/* Whether there are dumps is checked when the axis is used. */
static bool parse_axis(SpGridPlan *plan, const SpJobSet *jobs, const char *name, guint *axis,
                       GError **error)
{
    g_autoptr(SpStatGrid) blank = sp_grid_new(jobs);
    blank->has_dumps = true;
    if (!sp_grid_find_axis(blank, name, axis, error))
        return false;
    plan->named |= bit_of(*axis);
    return true;
}

static bool parse_baseline(SpGridPlan *plan, const SpJobSet *jobs, GError **error)
{
    const SpShapeFlags *flags = plan->flags;
    if (!flags->normalize)
        return !flags->match || sp_fail(error, "--match needs --normalize");
    const char *equals = strchr(flags->normalize, '=');
    if (!equals)
        return sp_fail(error,
                       "--normalize takes AXIS=VALUE, such as l1d=16kB or job=base, not '%s'",
                       flags->normalize);
    g_autofree char *name = g_strndup(flags->normalize, (size_t)(equals - flags->normalize));
    plan->baseline_value = equals + 1;
    if (!parse_axis(plan, jobs, name, &plan->baseline_axis, error) ||
        (flags->match && !parse_axes(jobs, flags->match, &plan->match, error)))
        return false;
    return !(plan->match & bit_of(plan->baseline_axis)) ||
           sp_fail(error, "--match can't name '%s', on which the baseline differs", name);
}

static bool take_axis_weights(SpGridPlan *plan, const SpJobSet *jobs, guint axis, GError **error)
{
    plan->weight_axis = bit_of(axis);
    plan->weights.by_job = sp_job_weights_new();
    for (guint i = 0; i < jobs->jobs->len; i++) {
        const SpJob *job = sp_job_set_job(jobs, i);
        const char *value = sp_job_value(job, axis);
        if (!sp_job_weights_add(plan->weights.by_job, job->name, sp_span_of(value)))
            return sp_fail(error, "--weights: the job '%s' has %s=%s, which is no weight",
                           job->name, plan->flags->weights, value);
    }
    return true;
}

static bool read_weights(SpGridPlan *plan, const SpJobSet *jobs, GError **error)
{
    const char *path = plan->flags->weights;
    if (!g_str_equal(path, "-") && !g_file_test(path, G_FILE_TEST_EXISTS))
        return sp_fail(error, "--weights: '%s' is no file and no axis", path);
    GHashTable *weights = plan->weights.by_job = sp_job_weights_read(path, error);
    if (!weights)
        return false;

    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < jobs->jobs->len; i++) {
        char *name = sp_job_set_job(jobs, i)->name;
        if (!g_hash_table_contains(weights, name))
            return sp_fail_at(error, path, 0,
                              "no weight for the job '%s'; add a row, or use --exclude", name);
        g_hash_table_add(found, name);
    }
    GHashTableIter rows;
    void *name;
    for (g_hash_table_iter_init(&rows, weights); g_hash_table_iter_next(&rows, &name, NULL);) {
        if (!g_hash_table_contains(found, name) && !g_hash_table_contains(jobs->left_out, name) &&
            (!plan->weights.unrun || sp_natural_compare(name, plan->weights.unrun) < 0))
            plan->weights.unrun = name;
    }
    return true;
}

bool sp_grid_plan(SpGridPlan *plan, const SpShapeFlags *flags, const SpJobSet *jobs, GError **error)
{
    *plan = (SpGridPlan){.flags = flags};
    for (char **text = flags->group_by; text && *text; text++) {
        if (!parse_axes(jobs, *text, &plan->group_by, error))
            return false;
    }
    if (!parse_baseline(plan, jobs, error) ||
        (flags->pivot && !parse_axis(plan, jobs, flags->pivot, &plan->pivot_axis, error)))
        return false;
    if (flags->group_by && flags->pivot)
        plan->group_by |= bit_of(plan->pivot_axis);
    plan->named |= plan->group_by | plan->match;

    guint axis;
    if (flags->weights && sp_job_set_find_axis(jobs, flags->weights, &axis, NULL))
        return take_axis_weights(plan, jobs, axis, error);
    return !flags->weights || read_weights(plan, jobs, error);
}

void sp_grid_plan_keep(SpGridPlan *plan, const SpJobSet *jobs, const char *name)
{
    guint axis;
    if (name && sp_job_set_find_axis(jobs, name, &axis, NULL))
        plan->named |= bit_of(axis);
}

void sp_grid_plan_clear(SpGridPlan *plan)
{
    g_clear_pointer(&plan->weights.by_job, g_hash_table_unref);
}

/* The axes that tell weighted groups apart. Where the weight's own axis and the repeats are all
 * that differs within an experiment, --group-by is left for a later step, over whole experiments.
 */
static uint64_t weighted_axes(const SpStatGrid *grid, const SpGridPlan *plan, uint64_t repeats)
{
    uint64_t inner = plan->weight_axis | repeats;
    uint64_t outer = grid->axes & ~inner;
    if (inner && (!plan->flags->group_by || sp_weights_fit(grid, &plan->weights, outer)))
        return outer;
    return plan->named;
}

static bool normalize(SpStatGrid *grid, const SpGridPlan *plan, SpNotes *notes, GError **error)
{
    SpBaselineRule rule = {plan->baseline_axis, plan->baseline_value, plan->match};
    if (!plan->flags->match && rule.axis != SP_AXIS_JOB)
        rule.match = sp_grid_name_axes(grid) & ~bit_of(rule.axis);
    return sp_grid_find_axis(grid, sp_grid_axis_name(grid, rule.axis), &rule.axis, error) &&
           sp_grid_normalize(grid, &rule, notes, error);
}

static guint count_groups(const SpStatGrid *grid, uint64_t axes)
{
    g_autoptr(GPtrArray) groups = sp_rows_partition(grid->rows, axes);
    return groups->len;
}

static bool reshape(SpStatGrid *grid, const SpGridPlan *plan, const SpStatQuery *query,
                    SpNotes *notes, GError **error)
{
    const SpShapeFlags *flags = plan->flags;
    uint64_t repeats = flags->each_repeat ? 0 : sp_job_set_repeat_axes(grid->jobs) & ~plan->named;
    uint64_t keep = flags->group_by ? plan->group_by : plan->named & ~plan->match;
    bool groups = flags->group_by || flags->summary;

    /* If the repeats are all that --group-by collapses, they are the members of its groups. An axis
     * that a filter left one value of still counts, or the filter would change what a sum adds. */
    bool of_repeats = groups && !flags->normalize &&
                      !(sp_grid_name_axes(grid) & ~keep & ~repeats) &&
                      count_groups(grid, keep) == count_groups(grid, grid->axes & ~repeats);
    if (flags->weights)
        sp_grid_weigh(grid, query, &plan->weights, weighted_axes(grid, plan, repeats), notes);
    else if (repeats && !of_repeats)
        sp_grid_summarize_repeats(grid, repeats, "mean", notes);

    if (flags->normalize && !normalize(grid, plan, notes, error))
        return false;

    uint64_t baseline = flags->normalize ? bit_of(plan->baseline_axis) : 0;
    if (groups && (baseline & ~keep))
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "the groups include the baselines, whose ratios are 1; name %s in --group-by "
                     "to keep them apart",
                     sp_grid_axis_name(grid, plan->baseline_axis));

    /* Groups of one group each would only lose n and the spread. */
    g_autoptr(GPtrArray) members = sp_rows_by_member(grid->rows);
    const char *usual = flags->normalize ? "geomean" : "mean";
    if (groups && grid->is_grouped && count_groups(grid, keep) == members->len)
        grid->axes &= keep;
    else if (groups)
        sp_grid_summarize(grid, keep & grid->axes, flags->summary ? flags->summary : usual, notes);
    return true;
}

static void note_empty_columns(const SpStatGrid *grid, SpNotes *notes)
{
    for (guint column = 0; column < grid->columns->len; column++) {
        guint row = 0;
        while (row < grid->rows->len && sp_value_is_absent(sp_grid_row(grid, row)->values[column]))
            row++;
        if (row == grid->rows->len)
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "%s is empty, as no run has all that it needs in the chosen dump",
                         sp_grid_column(grid, column)->name);
    }
}

bool sp_grid_reshape(SpStatGrid *grid, const SpGridPlan *plan, const SpStatQuery *query,
                     GError **error)
{
    g_auto(SpNotes) notes = {0};
    note_empty_columns(grid, &notes);
    bool reshaped = reshape(grid, plan, query, &notes, error);
    sp_notes_print(&notes, NULL);
    return reshaped;
}

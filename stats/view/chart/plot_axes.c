#include "stats/view/chart/plot_axes.h"

#include "stats/view/palette.h"

/* An axis becomes the series unasked only if this much of the bars then exist. */
#define LEAST_FILLED 0.7

static GArray *new_list(void)
{
    return g_array_new(false, false, sizeof(guint));
}

static void append(GArray *axes, guint axis)
{
    g_array_append_val(axes, axis);
}

static void move_all(GArray *to, GArray *from)
{
    g_array_append_vals(to, from->data, from->len);
    g_array_set_size(from, 0);
}

static bool is_placed(const SpPlotPlan *plan, guint axis)
{
    return sp_plot_lists(plan->x, axis) || sp_plot_lists(plan->series, axis);
}

bool sp_plot_parse_axes(SpPlotPlan *plan, const char *names, GArray *axes, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(names ? names : "", ",", -1);
    for (char **name = parts; *name; name++) {
        guint axis;
        if (g_str_equal(*name, "stat") && !sp_results_find_axis(plan->results, *name, &axis, NULL))
            axis = SP_AXIS_STAT;
        else if (!sp_results_find_axis(plan->results, *name, &axis, error))
            return false;
        if (is_placed(plan, axis))
            return sp_fail(error, "--x and --series name the axis '%s' twice", *name);
        append(axes, axis);
    }
    return true;
}

guint sp_plot_baseline_axis(const SpResults *results)
{
    if (!results->baseline)
        return G_MAXUINT;
    g_autofree char *name = g_strndup(results->baseline, strcspn(results->baseline, "="));
    guint axis;
    return sp_results_find_axis(results, name, &axis, NULL) ? axis : G_MAXUINT;
}

static char *key_of(const SpRow *row, const GArray *axes)
{
    GString *key = g_string_new(NULL);
    for (guint i = 0; i < axes->len; i++) {
        guint axis = sp_plot_nth(axes, i);
        const char *value = axis == SP_AXIS_STAT ? "" : sp_row_axis(row, axis);
        g_string_append_printf(key, "%zu:%s", strlen(value), value);
    }
    return g_string_free(key, false);
}

/* How many places the rows take on these axes. `clash`, if given, gets two that share one. */
static guint count_places(const SpResults *results, const GArray *axes, const SpRow *clash[2])
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = results->rows->len; i-- > 0;) {
        SpRow *row = sp_results_row(results, i);
        char *key = key_of(row, axes);
        if (clash && g_hash_table_contains(seen, key)) {
            clash[0] = row;
            clash[1] = g_hash_table_lookup(seen, key);
        }
        g_hash_table_insert(seen, key, row);
    }
    return g_hash_table_size(seen);
}

static GArray *placed_axes(const SpPlotPlan *plan)
{
    GArray *axes = g_array_copy(plan->x);
    return g_array_append_vals(axes, plan->series->data, plan->series->len);
}

/* The axes that tell apart the rows which the plan's own don't: those from names if they do it,
 * then those from config.ini, and failing that the job. */
static GArray *needed_axes(const SpPlotPlan *plan)
{
    const SpResults *results = plan->results;
    g_autoptr(GArray) axes = placed_axes(plan);
    guint n_placed = axes->len;
    guint places = count_places(results, axes, NULL);
    for (int from_config = 0; from_config <= 1; from_config++) {
        for (guint axis = 0; axis < results->jobs->axes->len && places < results->rows->len;
             axis++) {
            if (!sp_results_has_axis(results, axis) ||
                (sp_job_set_axis(results->jobs, axis)->config_key != NULL) != from_config)
                continue;
            append(axes, axis);
            guint more = count_places(results, axes, NULL);
            g_array_set_size(axes, axes->len - (more == places));
            places = more;
        }
    }
    guint n_telling = axes->len;
    bool needs_dump = sp_results_has_axis(results, SP_AXIS_DUMP) && !is_placed(plan, SP_AXIS_DUMP);
    append(axes, SP_AXIS_JOB);
    if (count_places(results, axes, NULL) == places) {
        g_array_set_size(axes, n_telling);
    } else {
        g_array_set_size(axes, n_placed);
        append(axes, SP_AXIS_JOB);
    }
    if (needs_dump && count_places(results, axes, NULL) < results->rows->len)
        append(axes, SP_AXIS_DUMP);
    return g_array_append_vals(new_list(), &g_array_index(axes, guint, n_placed),
                               axes->len - n_placed);
}

static bool fail_on_clash(const SpPlotPlan *plan, guint axis, GError **error)
{
    g_autoptr(GArray) axes = placed_axes(plan);
    const SpRow *clash[2] = {sp_results_row(plan->results, 0), sp_results_row(plan->results, 0)};
    count_places(plan->results, axes, clash);
    if (axis == SP_AXIS_DUMP)
        return sp_fail(error, "several dumps of a job fall on one point of the chart; "
                              "add 'dump' to --x or --series, or choose one with --dump");
    return sp_fail(error,
                   "several jobs fall on one point of the chart, such as %s and %s; add '%s' to "
                   "--x or --series, keep fewer with --where, or average them with --group-by",
                   clash[0]->name, clash[1]->name, sp_axis_name(plan->results->jobs, axis));
}

/* Moves one of several axes to the series: the baseline's, or else the last, if that suits. */
static void choose_series(SpPlotPlan *plan, GArray *rest)
{
    guint baseline = sp_plot_baseline_axis(plan->results);
    guint index = 0;
    while (index + 1 < rest->len && sp_plot_nth(rest, index) != baseline)
        index++;
    guint axis = sp_plot_nth(rest, index);
    g_autoptr(GArray) others = g_array_remove_index(g_array_copy(rest), index);
    append(plan->series, axis);
    double n_series = count_places(plan->results, plan->series, NULL);
    double filled =
        plan->results->rows->len / (n_series * count_places(plan->results, others, NULL));
    if (axis == baseline || plan->kind == SP_CHART_HEATMAP ||
        (n_series <= SP_GREY_SAFE_COLOURS && filled >= LEAST_FILLED))
        g_array_remove_index(rest, index);
    else
        g_array_set_size(plan->series, 0);
}

static void choose_x(SpPlotPlan *plan, GArray *rest, bool keep_series)
{
    bool is_free = plan->series->len == 0 && plan->kind != SP_CHART_STACKED;
    if (is_free && sp_plot_lists(rest, SP_AXIS_DUMP)) {
        g_array_set_size(rest, rest->len - 1);
        append(plan->x, SP_AXIS_DUMP);
        move_all(plan->series, rest);
    } else if (is_free && !keep_series && rest->len > 1) {
        choose_series(plan, rest);
    }
    move_all(plan->x, rest);
    if (plan->x->len == 0 && plan->series->len == 0)
        append(plan->x, SP_AXIS_JOB);
}

bool sp_plot_place_axes(SpPlotPlan *plan, bool keep_series, GError **error)
{
    g_autoptr(GArray) rest = needed_axes(plan);
    if (plan->x->len == 0) {
        choose_x(plan, rest, keep_series);
        return true;
    }
    if (rest->len == 0)
        return true;

    /* A colour for each job makes sense only where each has many values. */
    bool has_many = sp_plot_lists(plan->x, SP_AXIS_DUMP) || sp_plot_lists(plan->x, SP_AXIS_STAT);
    if (plan->series->len > 0 || (sp_plot_lists(rest, SP_AXIS_JOB) && !has_many))
        return fail_on_clash(plan, sp_plot_nth(rest, 0), error);
    move_all(plan->kind == SP_CHART_STACKED ? plan->x : plan->series, rest);
    return true;
}

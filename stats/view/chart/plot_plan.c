#include "stats/view/chart/plot_plan.h"

#include <math.h>

#include "stats/measure/stat_kind.h"
#include "stats/view/chart/plot_axes.h"

#define MOST_PANELS 12

/* Beside a stat this many times larger, another would not be seen. */
#define MOST_SHARED_RATIO 50

SpPlotPlan *sp_plot_plan_blank(const SpResults *results, SpChartKind kind)
{
    SpPlotPlan *plan = g_new0(SpPlotPlan, 1);
    plan->results = results;
    plan->kind = kind;
    plan->columns = g_array_new(false, false, sizeof(guint));
    plan->x = g_array_new(false, false, sizeof(guint));
    plan->series = g_array_new(false, false, sizeof(guint));
    return plan;
}

void sp_plot_plan_free(SpPlotPlan *plan)
{
    if (!plan)
        return;
    g_array_unref(plan->columns);
    g_array_unref(plan->x);
    g_array_unref(plan->series);
    g_free(plan);
}

/* Whether a glob matched it with other lines of a vector or distribution, which it sums up. */
static bool sums_up_its_glob(const SpResults *results, guint index)
{
    const SpMeasure *column = sp_results_measure(results, index);
    if (!sp_element_is_summary(sp_stat_element(column->name)))
        return false;
    for (guint i = 0; i < sp_results_width(results); i++) {
        const SpMeasure *other = sp_results_measure(results, i);
        if (other->item == column->item &&
            sp_span_equal(sp_stat_stem(other->name), sp_stat_stem(column->name)) &&
            !sp_element_is_summary(sp_stat_element(other->name)))
            return true;
    }
    return false;
}

GArray *sp_parts_of_stack(const SpResults *results, SpNotes *notes)
{
    GArray *parts = g_array_new(false, false, sizeof(guint));
    for (guint column = 0; column < sp_results_width(results); column++) {
        if (sums_up_its_glob(results, column))
            sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                         "%s is no part of the stack, and is left out",
                         sp_results_measure(results, column)->name);
        else
            g_array_append_val(parts, column);
    }
    return parts;
}

static double largest_value(const SpResults *results, guint column)
{
    double largest = 0;
    for (guint i = 0; i < results->rows->len; i++)
        largest = fmax(largest,
                       fabs(sp_value_to_double(sp_row_value(sp_results_row(results, i), column))));
    return largest;
}

static bool is_always_zero(const SpResults *results, guint column)
{
    bool has_value = false;
    for (guint i = 0; i < results->rows->len; i++)
        has_value |= !isnan(sp_value_to_double(sp_row_value(sp_results_row(results, i), column)));
    return has_value && largest_value(results, column) == 0;
}

static void choose_columns(SpPlotPlan *plan, SpNotes *notes)
{
    if (plan->kind != SP_CHART_STACKED) {
        for (guint column = 0; column < sp_results_width(plan->results); column++)
            g_array_append_val(plan->columns, column);
        return;
    }
    /* Most lines of a vector are zero everywhere, and would use up the colours. */
    g_autoptr(GArray) parts = sp_parts_of_stack(plan->results, notes);
    for (guint i = 0; i < parts->len; i++) {
        guint column = sp_plot_nth(parts, i);
        bool is_last_hope = plan->columns->len == 0 && i + 1 == parts->len;
        if (is_last_hope || !is_always_zero(plan->results, column))
            g_array_append_val(plan->columns, column);
    }
}

/* Two columns in different units, if there are any. */
static bool find_mixed_units(const SpPlotPlan *plan, const SpMeasure *mixed[2])
{
    mixed[0] = NULL;
    for (guint i = 0; i < plan->columns->len && !plan->results->baseline; i++) {
        mixed[1] = sp_plot_column(plan, i);
        if (!*mixed[1]->unit)
            continue;
        if (mixed[0] && !g_str_equal(mixed[0]->unit, mixed[1]->unit))
            return true;
        mixed[0] = mixed[1];
    }
    return false;
}

bool sp_plot_check_units(const SpPlotPlan *plan, GError **error)
{
    const SpMeasure *mixed[2];
    return !find_mixed_units(plan, mixed) ||
           sp_fail(error, "%s is in %s and %s in %s, so they can't share an axis", mixed[0]->name,
                   mixed[0]->unit, mixed[1]->name, mixed[1]->unit);
}

/* Stats share an axis if their units agree, and if they come from one glob or are of like size. */
static bool stats_are_alike(const SpPlotPlan *plan)
{
    const SpMeasure *mixed[2];
    if (find_mixed_units(plan, mixed))
        return false;
    bool is_one_glob = true;
    double least = INFINITY;
    double most = 0;
    for (guint i = 0; i < plan->columns->len; i++) {
        double size = largest_value(plan->results, sp_plot_nth(plan->columns, i));
        is_one_glob &= sp_plot_column(plan, i)->item == sp_plot_column(plan, 0)->item;
        least = size > 0 ? fmin(least, size) : least;
        most = fmax(most, size);
    }
    return is_one_glob || most <= MOST_SHARED_RATIO * least;
}

static void add_stats_to_series(SpPlotPlan *plan)
{
    guint axis = SP_AXIS_STAT;
    g_array_append_val(plan->series, axis);
}

static bool shares_value_axis(const SpPlotPlan *plan)
{
    return sp_plot_lists(plan->x, SP_AXIS_STAT) || sp_plot_lists(plan->series, SP_AXIS_STAT);
}

static bool place_stats(SpPlotPlan *plan, bool are_alike, GError **error)
{
    if (plan->columns->len == 1)
        return true;
    if (!shares_value_axis(plan) && plan->kind == SP_CHART_STACKED) {
        /* The stats are the parts, so the series stand side by side. */
        g_array_append_vals(plan->x, plan->series->data, plan->series->len);
        g_array_set_size(plan->series, 0);
        add_stats_to_series(plan);
    } else if (!shares_value_axis(plan) && plan->series->len == 0 &&
               (are_alike || plan->kind == SP_CHART_HEATMAP)) {
        add_stats_to_series(plan);
    }
    plan->has_panels = !shares_value_axis(plan);
    if (plan->has_panels && plan->kind == SP_CHART_HEATMAP)
        return sp_fail(
            error,
            "a heat map shows one stat; choose one with -s, or add 'stat' to --x or --series");
    if (plan->has_panels && plan->columns->len > MOST_PANELS)
        return sp_fail(error,
                       "%u stats would each need a panel, and a chart holds %d; choose fewer "
                       "with -s, or add 'stat' to --x or --series",
                       plan->columns->len, MOST_PANELS);
    return plan->has_panels || sp_plot_check_units(plan, error);
}

/* Stats as parts were divided by the baseline's total, but the places on an axis can't be. */
static bool check_stack(const SpPlotPlan *plan, GError **error)
{
    if (plan->kind == SP_CHART_STACKED && plan->results->baseline && plan->series->len > 0 &&
        !sp_plot_lists_only(plan->series, SP_AXIS_STAT))
        return sp_fail(error, "--normalize gives each of these parts a ratio of its own, and those "
                              "don't add up; use --kind bar, or stack several stats");
    return true;
}

static bool choose_overall(SpPlotPlan *plan, const char *asked, GError **error)
{
    if (!asked) {
        bool has_like_ratios = plan->results->baseline &&
                               !sp_plot_lists(plan->x, sp_plot_baseline_axis(plan->results)) &&
                               !sp_plot_lists(plan->x, SP_AXIS_STAT);
        plan->overall = has_like_ratios && plan->kind == SP_CHART_BARS ? "geomean" : NULL;
        return true;
    }
    if (g_str_equal(asked, "none"))
        return true;
    plan->overall = asked;
    if (plan->kind == SP_CHART_LINES)
        return sp_fail(error, "--overall is for bars; add --kind bar");
    if (plan->kind == SP_CHART_STACKED && !g_str_equal(asked, "mean"))
        return sp_fail(error, "only the means of parts add up; use --overall mean");
    return true;
}

static bool complete(SpPlotPlan *plan, const SpPlotChoice *choice, GError **error)
{
    bool are_alike = plan->columns->len > 1 && stats_are_alike(plan);
    if (!sp_plot_parse_axes(plan, choice->x, plan->x, error) ||
        !sp_plot_parse_axes(plan, choice->series, plan->series, error) ||
        !sp_plot_place_axes(plan, are_alike, error))
        return false;
    if (!choice->kind && sp_plot_lists_only(plan->x, SP_AXIS_DUMP))
        plan->kind = SP_CHART_LINES;
    return place_stats(plan, are_alike, error) && check_stack(plan, error) &&
           choose_overall(plan, choice->overall, error);
}

static SpChartKind kind_named(const char *name)
{
    if (g_strcmp0(name, "stacked") == 0)
        return SP_CHART_STACKED;
    if (g_strcmp0(name, "heatmap") == 0)
        return SP_CHART_HEATMAP;
    return g_strcmp0(name, "line") == 0 ? SP_CHART_LINES : SP_CHART_BARS;
}

SpPlotPlan *sp_plot_plan_new(const SpResults *results, const SpPlotChoice *choice, SpNotes *notes,
                             GError **error)
{
    g_autoptr(SpPlotPlan) plan = sp_plot_plan_blank(results, kind_named(choice->kind));
    plan->is_sorted = choice->is_sorted;
    choose_columns(plan, notes);
    if (plan->columns->len == 0) {
        sp_fail(error, "there is no stat to draw; name one with -s");
        return NULL;
    }
    return complete(plan, choice, error) ? g_steal_pointer(&plan) : NULL;
}

SpPlotPlan *sp_plot_plan_for_column(const SpResults *results, guint column)
{
    SpPlotPlan *plan = sp_plot_plan_blank(results, SP_CHART_BARS);
    g_array_append_val(plan->columns, column);
    complete(plan, &(SpPlotChoice){0}, NULL);
    return plan;
}

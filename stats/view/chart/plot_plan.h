/* Decides how the numbers of `stats` lie on a chart: what runs along the bottom, what the colours
 * stand for, and whether the stats can share a value axis. */
#pragma once

#include "stats/measure/results.h"
#include "stats/view/chart/chart.h"

/* One more axis, whose values are the grid's columns. */
enum {
    SP_AXIS_STAT = SP_AXES
};

/* The flags of these names, as typed; NULL leaves one to the plan. */
typedef struct {
    const char *x;
    const char *series;
    const char *kind;
    const char *overall;
    bool is_sorted; /* the rows' order is then that of the bars */
} SpPlotChoice;

typedef struct {
    const SpResults *results;
    SpChartKind kind;
    const char *overall; /* the summary in the last group; NULL if there is none */
    bool is_sorted;
    bool has_panels; /* one for each column */

    /* All of guint. Together, the two lists of axes tell every two rows apart. */
    GArray *columns;
    GArray *x;
    GArray *series;
} SpPlotPlan;

/* For all of the stats. A plan borrows its grid. */
SpPlotPlan *sp_plot_plan_new(const SpResults *results, const SpPlotChoice *choice, SpNotes *notes,
                             GError **error);

/* For one stat, with nothing chosen. */
SpPlotPlan *sp_plot_plan_for_column(const SpResults *results, guint column);

/* With no columns and no axes yet. */
SpPlotPlan *sp_plot_plan_blank(const SpResults *results, SpChartKind kind);

/* The columns (of guint) that can be stacked: not a vector's ::total or ::mean beside its lines. */
GArray *sp_parts_of_stack(const SpResults *results, SpNotes *notes);

/* Fails unless the plan's columns can share an axis. */
bool sp_plot_check_units(const SpPlotPlan *plan, GError **error);

void sp_plot_plan_free(SpPlotPlan *plan);

/* An entry of one of the plan's lists. */
static inline guint sp_plot_nth(const GArray *list, guint index)
{
    return g_array_index(list, guint, index);
}

static inline const SpMeasure *sp_plot_column(const SpPlotPlan *plan, guint index)
{
    return sp_results_measure(plan->results, sp_plot_nth(plan->columns, index));
}

static inline bool sp_plot_lists(const GArray *axes, guint axis)
{
    for (guint i = 0; i < axes->len; i++) {
        if (sp_plot_nth(axes, i) == axis)
            return true;
    }
    return false;
}

static inline bool sp_plot_lists_only(const GArray *axes, guint axis)
{
    return axes->len == 1 && sp_plot_nth(axes, 0) == axis;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpPlotPlan, sp_plot_plan_free)

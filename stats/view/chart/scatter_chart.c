#include "stats/view/chart/scatter_chart.h"

#include <math.h>

#include "stats/measure/arrange.h"
#include "stats/view/chart/job_labels.h"
#include "stats/view/chart/plot_axes.h"
#include "stats/view/chart/plot_places.h"
#include "stats/view/chart/plot_words.h"
#include "stats/view/chart/stat_titles.h"

#define NONE G_MAXUINT

#define MOST_DOTS 100000
#define MOST_SERIES 64

typedef struct {
    const SpResults *results;
    guint x_column; /* one of these two is NONE */
    guint x_axis;
    guint y_column;

} Columns;

static bool choose_columns(Columns *columns, const char *x, GError **error)
{
    const SpResults *results = columns->results;

    if (!x)
        return sp_fail(error, "a scatter plot needs --x STAT, as in '-s ipc --x l2_mpki'");
    if (sp_results_find_axis(results, x, &columns->x_axis, NULL))
        columns->x_column = NONE;
    else if (sp_find_column(results, "--x", x, &columns->x_column, error))
        columns->x_axis = NONE;
    else
        return false;

    guint count = 0;
    for (guint column = 0; column < sp_results_width(results); column++) {
        if (column != columns->x_column && count++ == 0)
            columns->y_column = column;
    }
    return count == 1 ||
           sp_fail(error,
                   "a scatter plot draws one stat against --x, and there are %u; name one with -s",
                   count);
}

static double x_of(const Columns *columns, const SpRow *row)
{
    if (columns->x_column != NONE)
        return sp_value_to_double(sp_row_value(row, columns->x_column));
    double number;
    return sp_parse_size(sp_span_of(sp_row_axis(row, columns->x_axis)), &number) ? number : NAN;
}

static bool has_place(const Columns *columns, const SpRow *row)
{
    return fabs(x_of(columns, row)) <= SP_CHART_LARGEST &&
           isfinite(sp_value_to_double(sp_row_value(row, columns->y_column)));
}

static char *write_note(const SpPlotPlan *plan, const Columns *columns)
{
    guint count = plan->results->rows->len;
    guint left_out = 0;
    for (guint i = 0; i < count; i++)
        left_out += !has_place(columns, sp_results_row(plan->results, i));
    g_autofree char *method = sp_plot_small_print(plan, 0, 0);
    GString *note = g_string_new(method);
    if (plan->results->has_front)
        g_string_append(note, " The line joins the Pareto front.");
    if (left_out)
        g_string_append_printf(note, " Left out for lack of a value: %u of %u.", left_out, count);
    return g_strchug(g_string_free(note, false));
}

static SpChart *start_chart(const SpPlotPlan *plan, const Columns *columns, const char *x,
                            const SpStatWords *words)
{
    const SpResults *results = plan->results;
    g_autofree char *x_title = columns->x_column == NONE
                                   ? g_strdup(sp_axis_title(results->jobs, x))
                                   : sp_plot_stat_axis_title(results, columns->x_column);
    g_autofree char *series_title = sp_plot_axes_title(plan, plan->series, 0);
    g_autofree char *note = write_note(plan, columns);
    SpChartLabels labels = {
        .value = words->titles->pdata[0],
        .unit = words->units->pdata[0],
        .category = x_title,
        .series = series_title,
        .note = note,
    };
    SpChart *chart = sp_chart_new(SP_CHART_SCATTER, &labels);
    sp_plot_add_aliases(chart, plan, words);
    g_autofree char *short_title = sp_stat_title(x);
    sp_chart_add_alias(chart, x, results->baseline ? short_title : x_title);
    if (results->baseline)
        sp_chart_set_reference(chart, 1);
    return chart;
}

static void add_dot(SpChart *chart, const SpPlotPlan *plan, const Columns *columns,
                    const SpRow *row, guint series)
{
    g_autofree char *name = sp_plot_row_title(row);

    sp_plot_set_point(chart, series, sp_chart_add_x(chart, x_of(columns, row), name), plan, row,
                      columns->y_column);
}

SpChart *sp_scatter_chart(const SpResults *results, const SpPlotChoice *choice, GError **error)
{
    Columns columns = {.results = results};
    g_autoptr(SpPlotPlan) plan = sp_plot_plan_blank(results, SP_CHART_SCATTER);
    if (!choose_columns(&columns, choice->x, error) ||
        !sp_plot_parse_axes(plan, choice->series, plan->series, error))
        return NULL;
    g_array_append_val(plan->columns, columns.y_column);
    g_auto(SpStatWords) words = sp_plot_stat_words(plan);
    g_auto(SpPlotPlaces) series = sp_plot_places_new(plan, plan->series, words.names);
    if (results->rows->len > MOST_DOTS || series.places->len > MOST_SERIES) {
        sp_fail(error,
                "a scatter plot holds %d dots in %d series; keep fewer with --where or --group-by",
                MOST_DOTS, MOST_SERIES);
        return NULL;
    }

    SpChart *chart = start_chart(plan, &columns, choice->x, &words);
    sp_plot_add_series(chart, plan, &series);
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        if (has_place(&columns, row))
            add_dot(chart, plan, &columns, row, sp_plot_place_of(&series, i, 0));
    }
    return chart;
}

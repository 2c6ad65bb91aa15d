#include "stats/view/chart/grid_chart.h"

#include <math.h>

#include "stats/measure/summary.h"
#include "stats/view/chart/plot_places.h"
#include "stats/view/chart/plot_words.h"

#define MOST_BARS 100000
#define MOST_LINE_POINTS 5000000

/* More groups than this would be too narrow for their labels. */
#define MOST_GROUPS 12

typedef struct {
    const SpPlotPlan *plan;
    SpPlotPlaces x;
    SpPlotPlaces series;
    guint n_panels;
    SpValue *values;  /* by panel, series and category */
    GArray *averaged; /* of guint: the categories behind the overall group */
    guint n_outer;    /* of the axes of `x`, those that make groups */
} Figure;

static void clear_figure(Figure *figure)
{
    sp_plot_places_clear(&figure->x);
    sp_plot_places_clear(&figure->series);
    g_free(figure->values);
    g_clear_pointer(&figure->averaged, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Figure, clear_figure)

static const char *const *place_at(const SpPlotPlaces *places, guint index)
{
    return places->places->pdata[index];
}

static guint count_groups(const SpPlotPlaces *x, guint n_outer)
{
    guint count = 1;
    for (guint i = 1; i < x->places->len; i++) {
        guint same = 0;
        while (same < n_outer && g_str_equal(place_at(x, i - 1)[same], place_at(x, i)[same]))
            same++;
        count += same < n_outer;
    }
    return count;
}

/* The first of several axes, and the next ones while the groups stay few. */
static guint count_outer_axes(const SpPlotPlaces *x, guint n_axes)
{
    guint n_outer = n_axes > 1;
    while (n_outer + 1 < n_axes && count_groups(x, n_outer + 1) <= MOST_GROUPS)
        n_outer++;
    return count_groups(x, n_outer) < x->places->len ? n_outer : 0;
}

static bool is_numeric(const Figure *figure)
{
    bool numeric = figure->plan->kind == SP_CHART_LINES && figure->plan->x->len == 1;
    double number;
    for (guint i = 0; numeric && i < figure->x.places->len; i++)
        numeric = sp_parse_size(sp_span_of(place_at(&figure->x, i)[0]), &number);
    return numeric;
}

static void add_categories(SpChart *chart, const Figure *figure)
{
    const GArray *axes = figure->plan->x;
    bool numeric = is_numeric(figure);
    for (guint i = 0; i < figure->x.places->len; i++) {
        const char *const *values = place_at(&figure->x, i);
        g_autofree char *group =
            sp_plot_place_title(figure->plan, axes, values, 0, figure->n_outer);
        g_autofree char *label =
            sp_plot_place_title(figure->plan, axes, values, figure->n_outer, axes->len);
        double number;
        if (numeric && sp_parse_size(sp_span_of(label), &number))
            sp_chart_add_x(chart, number, sp_plot_lists_only(axes, SP_AXIS_DUMP) ? NULL : label);
        else
            sp_chart_add_category(chart, group, label);
    }
}

/* Where one value of the grid goes. */
typedef struct {
    const SpRow *row;
    guint column; /* of the grid */
    guint panel;
    guint series;
    guint category;
} Spot;

/* Cells count along each row in turn. False for one that has no place. */
static bool find_spot(const Figure *figure, size_t cell, Spot *spot)
{
    const SpPlotPlan *plan = figure->plan;
    guint row = (guint)(cell / plan->columns->len);
    guint column = (guint)(cell % plan->columns->len);
    *spot = (Spot){
        .row = sp_results_row(plan->results, row),
        .column = sp_plot_nth(plan->columns, column),
        .panel = plan->has_panels ? column : 0,
        .series = sp_plot_place_of(&figure->series, row, column),
        .category = sp_plot_place_of(&figure->x, row, column),
    };
    return spot->series != SP_NO_PLACE && spot->category != SP_NO_PLACE;
}

static size_t count_cells(const SpPlotPlan *plan)
{
    return (size_t)plan->results->rows->len * plan->columns->len;
}

/* The values of one series of one panel, by category. */
static SpValue *values_of(const Figure *figure, size_t panel, size_t series)
{
    return figure->values + (panel * figure->series.places->len + series) * figure->x.places->len;
}

static bool is_drawn(SpValue value)
{
    return isfinite(sp_value_to_double(value));
}

/* Averages compare only if they are of the same things, so a category that lacks a bar counts for
 * no series. A series with no bar at all is beyond help, and spoils nothing. */
static void choose_averaged(Figure *figure)
{
    guint n_categories = figure->x.places->len;
    size_t n_lines = (size_t)figure->n_panels * figure->series.places->len;
    figure->values = g_new0(SpValue, n_lines * n_categories);
    Spot spot;
    for (size_t cell = 0; cell < count_cells(figure->plan); cell++) {
        if (find_spot(figure, cell, &spot))
            values_of(figure, spot.panel, spot.series)[spot.category] =
                sp_row_value(spot.row, spot.column);
    }
    g_autofree bool *has_gap = g_new0(bool, n_categories);
    for (size_t line = 0; line < n_lines; line++) {
        const SpValue *values = values_of(figure, 0, line);
        bool has_any = false;
        for (guint i = 0; i < n_categories; i++)
            has_any |= is_drawn(values[i]);
        for (guint i = 0; i < n_categories; i++)
            has_gap[i] |= has_any && !is_drawn(values[i]);
    }
    figure->averaged = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < n_categories; i++) {
        if (!has_gap[i])
            g_array_append_val(figure->averaged, i);
    }
}

static SpValue overall_value(const Figure *figure, guint panel, guint series)
{
    guint count = figure->averaged->len;
    g_autofree SpValue *values = g_new(SpValue, count);
    for (guint i = 0; i < count; i++) {
        values[i] = values_of(figure, panel, series)[sp_plot_nth(figure->averaged, i)];
        if (!is_drawn(values[i]))
            return SP_ABSENT;
    }
    return count ? sp_summarize(sp_summary_named(figure->plan->overall), values, count) : SP_ABSENT;
}

static void set_points(SpChart *const *panels, const Figure *figure)
{
    Spot spot;
    for (size_t cell = 0; cell < count_cells(figure->plan); cell++) {
        if (find_spot(figure, cell, &spot))
            sp_plot_set_point(panels[spot.panel], spot.series, spot.category, figure->plan,
                              spot.row, spot.column);
    }
    for (guint panel = 0; figure->averaged && panel < figure->n_panels; panel++) {
        for (guint series = 0; series < figure->series.places->len; series++)
            sp_chart_set(panels[panel], series, figure->x.places->len,
                         (SpChartPoint){.value = overall_value(figure, panel, series)});
    }
}

static SpChart *start_chart(const Figure *figure, const SpStatWords *stats)
{
    const SpPlotPlan *plan = figure->plan;
    g_autofree char *x_title = sp_plot_axes_title(plan, plan->x, figure->n_outer);
    g_autofree char *series_title = sp_plot_axes_title(plan, plan->series, 0);
    guint n_categories = figure->x.places->len;
    g_autofree char *note = sp_plot_small_print(
        plan, figure->averaged ? figure->averaged->len : n_categories, n_categories);
    SpChartLabels labels = {
        .value = stats->titles->pdata[0],
        .unit = stats->units->pdata[0],
        .category = x_title,
        .series = series_title,
        .note = note,
    };
    SpChart *chart = sp_chart_new(plan->kind, &labels);
    sp_plot_add_series(chart, plan, &figure->series);
    sp_plot_add_aliases(chart, plan, stats);
    add_categories(chart, figure);
    if (figure->averaged)
        sp_chart_add_summary(chart, plan->overall);
    if (plan->results->baseline)
        sp_chart_set_reference(chart, g_strcmp0(labels.unit, "%") == 0 ? 100 : 1);
    return chart;
}

static bool check_size(const Figure *figure, GError **error)
{
    uint64_t count =
        (uint64_t)figure->n_panels * figure->series.places->len * figure->x.places->len;
    uint64_t most = figure->plan->kind == SP_CHART_LINES ? MOST_LINE_POINTS : MOST_BARS;
    return count <= most ||
           sp_fail(error,
                   "the chart would have %" G_GUINT64_FORMAT " values, and the limit is "
                   "%" G_GUINT64_FORMAT "; keep fewer with -s, --where or --group-by",
                   count, most);
}

SpChart *sp_grid_chart(const SpPlotPlan *plan, GError **error)
{
    g_auto(SpStatWords) stats = sp_plot_stat_words(plan);
    g_auto(Figure) figure = {
        .plan = plan,
        .x = sp_plot_places_new(plan, plan->x, stats.names),
        .series = sp_plot_places_new(plan, plan->series, stats.names),
        .n_panels = stats.titles->len,
    };
    if (!check_size(&figure, error))
        return NULL;
    figure.n_outer = count_outer_axes(&figure.x, plan->x->len);
    if (plan->overall && figure.x.places->len > 1)
        choose_averaged(&figure);

    g_autofree SpChart **panels = g_new(SpChart *, figure.n_panels);
    panels[0] = start_chart(&figure, &stats);
    for (guint i = 1; i < figure.n_panels; i++)
        panels[i] = sp_chart_add_panel(panels[0], stats.titles->pdata[i], stats.units->pdata[i]);
    set_points(panels, &figure);
    return panels[0];
}

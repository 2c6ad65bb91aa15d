#include "stats/view/chart/contents.h"

#include "stats/view/chart/upright.h"

/* Lines start at zero too, unless that would take more than this much of the axis. */
#define MOST_EMPTY_SHARE 0.5

/* On a log axis, the shortest bar still needs a length. */
#define LOG_BAR_FOOT 0.8

static void add_value(SpExtent *extent, const SpDrawing *drawing, double value)
{
    if (sp_scale_holds(drawing->scale_kind, value))
        sp_extent_add(extent, value);
}

static void add_stack(SpExtent *extent, const SpDrawing *drawing, size_t category)
{
    for (size_t series = 0; series < drawing->n_series; series++) {
        if (isnan(sp_chart_value(drawing->chart, series, category)))
            continue;
        sp_extent_add(extent, sp_stack_end(drawing, category, -1));
        sp_extent_add(extent, sp_stack_end(drawing, category, 1));
        return;
    }
}

static bool has_lines(const SpDrawing *drawing)
{
    return drawing->kind == SP_CHART_LINES || drawing->kind == SP_CHART_STEPS;
}

static bool has_dots(const SpDrawing *drawing)
{
    return drawing->kind == SP_CHART_CHANGES || drawing->kind == SP_CHART_SCATTER;
}

static void add_points(SpExtent *extent, const SpDrawing *drawing, size_t category)
{
    for (size_t series = 0; series < drawing->n_series; series++) {
        const SpChartPoint *point = sp_chart_point(drawing->chart, series, category);
        double value = sp_chart_value(drawing->chart, series, category);
        add_value(extent, drawing, value);
        if (point->has_interval && !isnan(value)) {
            add_value(extent, drawing, point->low);
            add_value(extent, drawing, point->high);
        }
    }
}

static SpExtent value_extent(const SpDrawing *drawing)
{
    SpExtent extent = SP_NO_EXTENT;
    for (size_t category = 0; category < drawing->n_categories; category++) {
        if (drawing->kind == SP_CHART_STACKED)
            add_stack(&extent, drawing, category);
        else if (sp_is_in_view(drawing, category) || drawing->kind != SP_CHART_LINES)
            add_points(&extent, drawing, category);
    }
    if (extent.low > extent.high)
        return extent;

    double reference = drawing->chart->reference;
    add_value(&extent, drawing, reference);
    if (drawing->kind == SP_CHART_HEATMAP)
        return extent;
    bool has_bars = !has_lines(drawing) && !has_dots(drawing);
    if (has_bars || (extent.low > 0 && extent.low < MOST_EMPTY_SHARE * extent.high))
        add_value(&extent, drawing, 0);
    if (has_bars && drawing->scale_kind == SP_SCALE_LOG && !(reference > 0))
        extent.low *= LOG_BAR_FOOT;
    if (drawing->kind == SP_CHART_CHANGES && extent.low == extent.high)
        return (SpExtent){extent.low - 1, extent.high + 1};
    return extent;
}

static char *value_title(const SpDrawing *drawing)
{
    if (drawing->style->value_title)
        return g_strdup(drawing->style->value_title);
    const SpChartLabels *labels = &drawing->chart->labels;
    const char *name = labels->value ? labels->value : labels->unit;
    const char *unit = g_strcmp0(name, labels->unit) != 0 ? labels->unit : NULL;
    GString *title = g_string_new(name);
    bool is_log = drawing->scale_kind != SP_SCALE_LINEAR;
    if (unit || is_log)
        g_string_append_printf(title, " (%s%s%s)", unit ? unit : "", unit && is_log ? ", " : "",
                               is_log ? "log scale" : "");
    return g_strchug(g_string_free(title, false));
}

void sp_turn_to_panel(SpDrawing *drawing, size_t panel)
{
    drawing->chart = sp_chart_panel(drawing->whole, panel);
    drawing->extent = value_extent(drawing);
    g_free(drawing->value_title);
    drawing->value_title = value_title(drawing);
}

static bool is_all_zero(const SpDrawing *drawing, size_t series)
{
    bool has_zero = false;
    for (size_t panel = 0; panel < sp_chart_panel_count(drawing->whole); panel++) {
        for (size_t category = 0; category < drawing->n_categories; category++) {
            double value = sp_chart_value(sp_chart_panel(drawing->whole, panel), series, category);
            if (!isnan(value) && value != 0)
                return false;
            has_zero |= value == 0;
        }
    }
    return has_zero;
}

static SpSwatch series_swatch(const SpDrawing *drawing)
{
    if (has_lines(drawing))
        return sp_lines_are_dense(drawing) ? SP_SWATCH_LINE_ALONE : SP_SWATCH_LINE;
    return has_dots(drawing) ? SP_SWATCH_MARK : SP_SWATCH_BAR;
}

SpLegend sp_series_legend(const SpDrawing *drawing, bool reversed)
{
    SpLegend legend = sp_legend_new(SP_LABEL_SIZE);
    if (drawing->style->legend == SP_LEGEND_NONE || drawing->kind == SP_CHART_HEATMAP)
        return legend;
    for (size_t i = 0; i < drawing->n_series; i++) {
        size_t series = reversed ? drawing->n_series - 1 - i : i;
        const char *name = sp_chart_series_name(drawing->chart, series);
        bool is_unseen = drawing->kind == SP_CHART_STACKED && is_all_zero(drawing, series);
        if (is_unseen || (!name && drawing->n_series == 1))
            continue;
        if (legend.entries->len == 0 && drawing->chart->labels.series)
            sp_legend_add(&legend, (SpLegendEntry){.text = drawing->chart->labels.series});
        sp_legend_add(&legend, (SpLegendEntry){name ? name : "(none)", series_swatch(drawing),
                                               SP_MARK_POINT, series});
    }
    return legend;
}

/* A bit for each SpMarkKind. */
static unsigned special_marks(const SpDrawing *drawing, size_t category)
{
    SpMarkKind mark;
    if (drawing->kind == SP_CHART_STACKED)
        return sp_is_stack_gap(drawing, category, &mark) ? 1U << mark : 0;
    unsigned marks = 0;
    for (size_t series = 0; series < drawing->n_series; series++) {
        if (sp_is_gap(drawing, series, category, &mark))
            marks |= 1U << mark;
        else if (drawing->kind == SP_CHART_CHANGES &&
                 sp_chart_point(drawing->chart, series, category)->noise)
            marks |= 1U << SP_MARK_NOISE;
    }
    return marks;
}

SpLegend sp_marks_legend(const SpDrawing *drawing)
{
    const char *noise = drawing->chart->labels.noise;
    const char *const meanings[] = {
        [SP_MARK_NOISE] = noise ? noise : "within noise",
        [SP_MARK_MISSING] = "no data",
        [SP_MARK_OFF_SCALE] = "zero or less",
        [SP_MARK_ZERO] = "zero",
    };
    unsigned marks = 0;
    SpDrawing part = *drawing;
    for (size_t panel = 0; panel < sp_chart_panel_count(drawing->whole); panel++) {
        part.chart = sp_chart_panel(drawing->whole, panel);
        for (size_t category = 0; category < drawing->n_categories; category++)
            marks |= special_marks(&part, category);
    }
    SpLegend legend = sp_legend_new(SP_NOTE_SIZE);
    for (SpMarkKind mark = 0; mark < G_N_ELEMENTS(meanings); mark++) {
        if (marks & 1U << mark)
            sp_legend_add(&legend, (SpLegendEntry){meanings[mark], SP_SWATCH_MARK, mark, 0});
    }
    return legend;
}

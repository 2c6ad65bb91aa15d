/* The marks of bar charts: side by side, and stacked. */
#include "stats/view/chart/upright.h"

#define FILLED 0.8 /* of a slot */
#define WIDEST_BAR 56.0
#define WIDEST_CAP 4.0
#define LEAST_RADIUS 1.5

/* Puts a mark just above `y`, or below it where the plot ends there. */
static void mark_gap(SpDrawing *drawing, const SpPlot *plot, SpMarkKind kind, SpBox bar)
{
    double radius = fmax(fmin(SP_MARK_RADIUS, sp_box_width(bar) / 2.5), LEAST_RADIUS);
    double lift = radius + 2;
    double y = bar.top - lift < plot->box.top - SP_GAP ? bar.top + lift : bar.top - lift;
    sp_draw_mark(&drawing->canvas, (SpMark){kind, 0, (bar.left + bar.right) / 2, y, radius});
}

/* `bar` has its left and right, and its base for both top and bottom. */
static void draw_bar(SpDrawing *drawing, const SpPlot *plot, size_t series, size_t category,
                     SpBox bar)
{
    sp_hover_point(drawing, series, category);
    SpMarkKind gap;
    if (sp_is_gap(drawing, series, category, &gap)) {
        if (gap == SP_MARK_OFF_SCALE)
            bar.top = plot->box.bottom;
        mark_gap(drawing, plot, gap, bar);
    } else {
        bar.top = sp_scale_at(&plot->values, sp_chart_value(drawing->chart, series, category));
        sp_draw_bar(&drawing->canvas, "bar", series, bar);
    }
    const SpChartPoint *point = sp_chart_point(drawing->chart, series, category);
    if (point->has_interval && !isnan(sp_chart_value(drawing->chart, series, category))) {
        double x = (bar.left + bar.right) / 2;
        SpBox ends = {x, sp_scale_at(&plot->values, point->high), x,
                      sp_scale_at(&plot->values, point->low)};
        SpWhisker whisker = {ends, .cap = fmin(WIDEST_CAP, sp_box_width(bar) / 4)};
        sp_draw_whisker(&drawing->canvas, whisker);
        sp_lighten_whisker(&drawing->canvas, whisker, series, bar);
    }
}

void sp_draw_bars(SpDrawing *drawing, const SpPlot *plot)
{
    double count = (double)drawing->n_series;
    double width = fmin(FILLED * plot->places.slot / fmax(count, 1), WIDEST_BAR);
    double base = sp_scale_at(&plot->values, sp_bar_base(drawing, &plot->values));
    for (size_t category = 0; category < drawing->n_categories; category++) {
        for (size_t series = 0; series < drawing->n_series; series++) {
            double left = plot->places.centres[category] + ((double)series - count / 2) * width;
            draw_bar(drawing, plot, series, category, (SpBox){left, base, left + width, base});
        }
    }
}

/* The hover text of a stack's mark is that of its first missing part, or else of its first. */
static void hover_stack(SpDrawing *drawing, size_t category)
{
    size_t series = 0;
    while (series < drawing->n_series && !isnan(sp_chart_value(drawing->chart, series, category)))
        series++;
    sp_hover_point(drawing, series < drawing->n_series ? series : 0, category);
}

static void draw_stack(SpDrawing *drawing, const SpPlot *plot, size_t category, SpBox bar)
{
    double above = 0;
    double below = 0;
    for (size_t series = 0; series < drawing->n_series; series++) {
        double value = sp_chart_value(drawing->chart, series, category);
        if (isnan(value) || value == 0)
            continue;
        double *end = value > 0 ? &above : &below;
        bar.bottom = sp_scale_at(&plot->values, *end);
        *end += value;
        bar.top = sp_scale_at(&plot->values, *end);
        sp_hover_point(drawing, series, category);
        sp_draw_bar(&drawing->canvas, "bar", series, bar);
    }
    SpMarkKind gap;
    if (sp_is_stack_gap(drawing, category, &gap)) {
        bar.top = sp_scale_at(&plot->values, above);
        hover_stack(drawing, category);
        mark_gap(drawing, plot, gap, bar);
    }
}

void sp_draw_stacks(SpDrawing *drawing, const SpPlot *plot)
{
    double half = fmin(FILLED * plot->places.slot, WIDEST_BAR) / 2;
    for (size_t category = 0; category < drawing->n_categories; category++) {
        double x = plot->places.centres[category];
        draw_stack(drawing, plot, category, (SpBox){x - half, 0, x + half, 0});
    }
}

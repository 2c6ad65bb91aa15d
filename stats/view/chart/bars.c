/* The marks of bar charts: side by side, in bins, and stacked. */
#include "stats/view/chart/fit.h"
#include "stats/view/chart/upright.h"

#define WIDEST_BAR 56.0
#define WIDEST_CAP 4.0
#define LEAST_RADIUS 1.5
#define BREAK_INSET 8.0 /* from the end of a bar that is cut short */

/* Puts a mark just above `y`, or below it where the plot ends there. */
static void mark_gap(SpDrawing *drawing, const SpPlot *plot, SpMarkKind kind, SpBox bar)
{
    double radius = fmax(fmin(SP_MARK_RADIUS, sp_box_width(bar) / 2.5), LEAST_RADIUS);
    double lift = radius + 2;
    double y = bar.top - lift < plot->box.top - SP_GAP ? bar.top + lift : bar.top - lift;
    sp_draw_mark(&drawing->canvas, (SpMark){kind, 0, (bar.left + bar.right) / 2, y, radius});
}

/* A break near the end of a bar that is cut short. One that lies wholly outside the axis has no
 * length, and gets an arrowhead. `bar.top` is its end. */
static void mark_clipped(SpDrawing *drawing, size_t series, SpBox bar, int side)
{
    if (fabs(sp_box_height(bar)) < 2 * BREAK_INSET) {
        double x = (bar.left + bar.right) / 2;
        sp_draw_mark(&drawing->canvas, (SpMark){side > 0 ? SP_MARK_ABOVE : SP_MARK_BELOW, series, x,
                                                bar.top + side * SP_MARK_RADIUS, SP_MARK_RADIUS});
        return;
    }
    double y = bar.top + side * BREAK_INSET;
    double rise = fmin(sp_box_width(bar) / 5, BREAK_INSET / 2);
    sp_draw_break(&drawing->canvas, (SpBox){bar.left - 1, y + rise, bar.right + 1, y - rise});
}

static void draw_box(SpDrawing *drawing, const SpPlot *plot, size_t series, SpBox bar)
{
    sp_draw_bar(&drawing->canvas, "bar", series, bar);
    sp_tags_avoid(plot->tags, (SpBox){bar.left, fmin(bar.top, bar.bottom), bar.right,
                                      fmax(bar.top, bar.bottom)});
}

/* Labels a bar that ends at `value`, above both the bar and `ceiling`, and marks it if it is cut.
 */
static void finish_bar(SpDrawing *drawing, const SpPlot *plot, size_t series, SpBox bar,
                       double value, double ceiling)
{
    int side = sp_range_side(drawing->style->value_range, value);
    if (side)
        mark_clipped(drawing, series, bar, side);
    if (side < 0)
        ceiling = fmin(ceiling, bar.top - 2 * SP_MARK_RADIUS);
    sp_label_value(drawing, plot, value, (bar.left + bar.right) / 2,
                   fmin(fmin(bar.top, bar.bottom), ceiling));
}

/* Returns its top. */
static double draw_interval(SpDrawing *drawing, const SpPlot *plot, const SpChartPoint *point,
                            size_t series, SpBox bar)
{
    double x = (bar.left + bar.right) / 2;
    SpBox ends = {x, sp_scale_at(&plot->values, point->high), x,
                  sp_scale_at(&plot->values, point->low)};
    double cap = sp_interval_is_cut(drawing, point) ? 0 : fmin(WIDEST_CAP, sp_box_width(bar) / 4);
    SpWhisker whisker = {ends, .cap = cap};
    sp_draw_whisker(&drawing->canvas, whisker);
    sp_lighten_whisker(&drawing->canvas, whisker, series, bar);
    return ends.top;
}

/* `bar` has its left and right, and its base for both top and bottom. */
static void draw_bar(SpDrawing *drawing, const SpPlot *plot, size_t series, size_t category,
                     SpBox bar)
{
    double value = sp_chart_value(drawing->chart, series, category);
    const SpChartPoint *point = sp_chart_point(drawing->chart, series, category);
    sp_hover_point(drawing, series, category);
    SpMarkKind gap;
    bool is_gap = sp_is_gap(drawing, series, category, &gap);
    if (is_gap) {
        if (gap == SP_MARK_OFF_SCALE)
            bar.top = plot->box.bottom;
        mark_gap(drawing, plot, gap, bar);
    } else {
        bar.top = sp_scale_at(&plot->values, value);
        draw_box(drawing, plot, series, bar);
    }
    double ceiling = INFINITY;
    if (point->has_interval && !isnan(value))
        ceiling = draw_interval(drawing, plot, point, series, bar);
    if (!is_gap)
        finish_bar(drawing, plot, series, bar, value, ceiling);
}

double sp_bar_width(const SpDrawing *drawing, const SpPlot *plot)
{
    double count = drawing->kind == SP_CHART_STACKED ? 1 : fmax((double)drawing->n_series, 1);
    return fmin(SP_BAR_FILL * plot->places.slot / count, WIDEST_BAR);
}

void sp_draw_bars(SpDrawing *drawing, const SpPlot *plot)
{
    double count = (double)drawing->n_series;
    double width = sp_bar_width(drawing, plot);
    double base = sp_scale_at(&plot->values, sp_bar_base(drawing, &plot->values));
    for (size_t category = 0; category < drawing->n_categories; category++) {
        for (size_t series = 0; series < drawing->n_series; series++) {
            double left = plot->places.centres[category] + ((double)series - count / 2) * width;
            draw_bar(drawing, plot, series, category, (SpBox){left, base, left + width, base});
        }
    }
}

void sp_draw_bins(SpDrawing *drawing, const SpPlot *plot)
{
    double base = sp_scale_at(&plot->values, sp_bar_base(drawing, &plot->values));
    for (size_t category = 0; category < drawing->n_categories; category++) {
        const SpChartCategory *bin = sp_chart_category(drawing->chart, category);
        double start = sp_scale_at(&plot->places.scale, bin->x);
        double span = sp_scale_at(&plot->places.scale, bin->x_end) - start;
        double gap = drawing->n_series > 1 ? (1 - SP_BAR_FILL) * span : 0;
        double width = (span - gap) / (double)drawing->n_series;
        for (size_t series = 0; series < drawing->n_series; series++) {
            double left = start + gap / 2 + (double)series * width;
            if (sp_is_in_view(drawing, category) &&
                sp_chart_value(drawing->chart, series, category) != 0)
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

/* A part's value lies inside it, where that has room. */
static void label_part(SpDrawing *drawing, size_t series, double value, SpBox part)
{
    g_autofree char *text = sp_value_label(drawing, value);
    double size = sp_value_label_size(drawing);
    if (fabs(sp_box_height(part)) < size * SP_LEADING ||
        sp_label_width(text, size) > sp_box_width(part))
        return;
    SpTextPlace place = {
        "part", (part.left + part.right) / 2, (part.top + part.bottom) / 2, size, SP_ANCHOR_MIDDLE,
        0};
    sp_clear_hatching(&drawing->canvas, series, place, sp_label_width(text, size));
    sp_draw_text_on(&drawing->canvas, place, text, sp_fill_of(&drawing->canvas, series));
}

/* The label above a stack is the sum of its positive parts. Negative ones get a label of their own
 * if they are cut, or are all that there is. Shares are known to make 100%. */
static void finish_stack(SpDrawing *drawing, const SpPlot *plot, size_t category, SpBox bar)
{
    SpChartRange range = drawing->style->value_range;
    double above = sp_stack_end(drawing, category, 1);
    double below = sp_stack_end(drawing, category, -1);
    bool goes_down = below < 0 && (above == 0 || sp_range_side(range, below) < 0);
    bar.bottom = sp_scale_at(&plot->values, 0);
    if (goes_down) {
        bar.top = sp_scale_at(&plot->values, below);
        finish_bar(drawing, plot, 0, bar, below, INFINITY);
    }
    bar.top = sp_scale_at(&plot->values, above);
    bool is_whole = g_strcmp0(drawing->chart->labels.unit, "%") == 0 && fabs(above - 100) < 1e-6;
    if (above > 0 && (!is_whole || sp_range_side(range, above)))
        finish_bar(drawing, plot, 0, bar, above, INFINITY);
}

static void draw_stack(SpDrawing *drawing, const SpPlot *plot, size_t category, SpBox bar)
{
    bool is_cut = sp_range_side(drawing->style->value_range, sp_stack_end(drawing, category, 1));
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
        draw_box(drawing, plot, series, bar);
        bool meets_break = is_cut && bar.top < plot->box.top + 2 * BREAK_INSET;
        if (drawing->style->value_labels && drawing->n_series > 1 && !meets_break)
            label_part(drawing, series, value, bar);
    }
    SpMarkKind gap;
    if (sp_is_stack_gap(drawing, category, &gap)) {
        bar.top = sp_scale_at(&plot->values, above);
        hover_stack(drawing, category);
        mark_gap(drawing, plot, gap, bar);
    } else {
        finish_stack(drawing, plot, category, bar);
    }
}

void sp_draw_stacks(SpDrawing *drawing, const SpPlot *plot)
{
    double half = sp_bar_width(drawing, plot) / 2;
    drawing->canvas.is_seamless = plot->places.is_numeric;
    for (size_t category = 0; category < drawing->n_categories; category++) {
        double x = plot->places.centres[category];
        const SpChartCategory *bin = sp_chart_category(drawing->chart, category);
        SpBox bar = {x - half, 0, x + half, 0};
        if (bin->is_bin)
            bar = (SpBox){sp_scale_at(&plot->places.scale, bin->x), 0,
                          sp_scale_at(&plot->places.scale, bin->x_end), 0};
        if (sp_is_in_view(drawing, category))
            draw_stack(drawing, plot, category, bar);
    }
    drawing->canvas.is_seamless = false;
}

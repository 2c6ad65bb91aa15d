/* The values that are written above bars and points. */
#include "stats/view/chart/fit.h"
#include "stats/view/chart/upright.h"

static bool is_cut(const SpDrawing *drawing, double value)
{
    return sp_range_side(drawing->style->value_range, value) != 0;
}

static bool is_labelled(const SpDrawing *drawing, double value)
{
    return !isnan(value) && (drawing->style->value_labels || is_cut(drawing, value));
}

static double end_value(const SpDrawing *drawing, size_t series, size_t category)
{
    if (drawing->kind == SP_CHART_STACKED)
        return series == 0 ? sp_stack_end(drawing, category, 1) : NAN;
    return sp_chart_value(drawing->chart, series, category);
}

double sp_arrange_value_labels(const SpDrawing *drawing, SpPlot *plot)
{
    double size = sp_value_label_size(drawing);
    double widest = 0;
    size_t most_together = 0;
    bool are_all_on_top = true; /* so that no bar stands in a label's way */
    for (size_t category = 0; category < drawing->n_categories; category++) {
        size_t together = 0;
        for (size_t series = 0; series < drawing->n_series; series++) {
            double value = end_value(drawing, series, category);
            if (!is_labelled(drawing, value))
                continue;
            g_autofree char *text = sp_value_label(drawing, value);
            widest = fmax(widest, sp_label_width(text, size));
            together++;
            are_all_on_top &= sp_range_side(drawing->style->value_range, value) > 0;
        }
        most_together = MAX(most_together, together);
    }
    bool has_slot = drawing->kind == SP_CHART_STACKED || drawing->n_series == 1 ||
                    (are_all_on_top && most_together == 1);
    double pitch = has_slot ? plot->places.slot : sp_bar_width(drawing, plot);
    bool has_bars = drawing->kind == SP_CHART_BARS || drawing->kind == SP_CHART_STACKED ||
                    drawing->kind == SP_CHART_HISTOGRAM;
    plot->labels_stand = has_bars && widest > pitch;
    if (most_together == 0)
        return 0;
    return plot->labels_stand ? widest : size * SP_LEADING;
}

void sp_label_value(const SpDrawing *drawing, const SpPlot *plot, double value, double x, double y)
{
    if (!is_labelled(drawing, value))
        return;
    SpTag tag = {
        .text = sp_value_label(drawing, value),
        .x = x,
        .y = y,
        .pose = plot->labels_stand ? SP_TAG_STANDING : SP_TAG_ABOVE,
        .comes_first = is_cut(drawing, value),
    };
    sp_tags_add(plot->tags, tag);
}

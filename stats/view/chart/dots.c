/* Points, and the scatter plots that are made of them. */
#include "stats/view/chart/short_names.h"
#include "stats/view/chart/upright.h"

#define CAP 3.0
#define NAME_SHARE 0.3 /* of the plot's width */
#define FRONT_SCALE 1.3

static SpMarkKind clipped_kind(const SpDrawing *drawing, size_t series, size_t category)
{
    const SpChartStyle *style = drawing->style;
    int side = sp_range_side(style->value_range, sp_chart_value(drawing->chart, series, category));
    if (side)
        return side > 0 ? SP_MARK_ABOVE : SP_MARK_BELOW;
    side = sp_range_side(style->x_range, sp_chart_category(drawing->chart, category)->x);
    if (side)
        return side > 0 ? SP_MARK_RIGHT : SP_MARK_LEFT;
    return SP_MARK_POINT;
}

static double x_of(const SpDrawing *drawing, const SpPlot *plot, size_t category)
{
    if (!plot->places.is_numeric)
        return plot->places.centres[category];
    return sp_scale_at(&plot->places.scale, sp_chart_category(drawing->chart, category)->x);
}

SpMark sp_draw_point(SpDrawing *drawing, const SpPlot *plot, size_t category, SpMark mark)
{
    const SpScale *scale = &plot->values;
    const SpChartPoint *point = sp_chart_point(drawing->chart, mark.series, category);
    mark.x = x_of(drawing, plot, category);
    mark.y = sp_scale_at(scale, sp_value_to_double(point->value));
    if (point->has_interval) {
        bool faint = mark.radius < SP_MARK_RADIUS;
        double cap = faint || sp_interval_is_cut(drawing, point) ? 0 : CAP;
        SpBox ends = {mark.x, sp_scale_at(scale, point->high), mark.x,
                      sp_scale_at(scale, point->low)};
        sp_draw_whisker(&drawing->canvas,
                        (SpWhisker){ends, cap, faint, sp_stroke_of(&drawing->canvas, mark.series)});
    }
    SpMarkKind clipped = clipped_kind(drawing, mark.series, category);
    if (clipped != SP_MARK_POINT && mark.kind != SP_MARK_HIDDEN) {
        mark.kind = clipped;
        mark.radius = SP_MARK_RADIUS;
    }
    sp_hover_point(drawing, mark.series, category);
    sp_draw_mark(&drawing->canvas, mark);
    return mark;
}

typedef struct {
    size_t series;
    size_t category;
    const SpChartPoint *point;
} Dot;

/* From left to right. */
static GArray *collect_dots(const SpDrawing *drawing, const SpPlot *plot)
{
    GArray *dots = g_array_new(false, false, sizeof(Dot));
    for (size_t rank = 0; rank < drawing->n_categories; rank++) {
        size_t category = plot->places.order[rank];
        for (size_t series = 0; series < drawing->n_series; series++) {
            Dot dot = {series, category, sp_chart_point(drawing->chart, series, category)};
            if (!isnan(sp_chart_value(drawing->chart, series, category)))
                g_array_append_val(dots, dot);
        }
    }
    return dots;
}

static void draw_front(SpDrawing *drawing, const SpPlot *plot, const GArray *dots)
{
    SpBox ends = {NAN, NAN, NAN, NAN};
    for (guint i = 0; i < dots->len; i++) {
        Dot dot = g_array_index(dots, Dot, i);
        if (!dot.point->on_front)
            continue;
        ends = (SpBox){ends.right, ends.bottom, x_of(drawing, plot, dot.category),
                       sp_scale_at(&plot->values, sp_value_to_double(dot.point->value))};
        if (isnan(ends.left))
            continue;
        sp_draw_rule(&drawing->canvas, SP_RULE_FRONT, ends);
        sp_tags_avoid_line(plot->tags, ends);
    }
}

static GPtrArray *short_names(const SpDrawing *drawing, const SpPlot *plot)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < drawing->n_categories; i++)
        g_ptr_array_add(names, g_strdup(sp_chart_category(drawing->chart, i)->label));
    sp_fit_labels(names, plot->tags->size, NAME_SHARE * sp_box_width(plot->box));
    return names;
}

/* A dot is named if it is on the front or the style asks, and gives its value if it is cut off. */
static char *tag_text(const SpDrawing *drawing, Dot dot, SpMarkKind kind, const char *name)
{
    bool is_named = dot.point->on_front || drawing->style->value_labels;
    if (kind < SP_MARK_ABOVE)
        return is_named ? g_strdup(name) : NULL;
    char x[SP_NUMBER_SIZE];
    g_autofree char *value =
        kind >= SP_MARK_LEFT
            ? g_strdup(sp_format_brief(x, sp_chart_category(drawing->chart, dot.category)->x))
            : sp_value_label(drawing, sp_value_to_double(dot.point->value));
    return is_named ? g_strdup_printf("%s (%s)", name, value) : g_steal_pointer(&value);
}

void sp_draw_dots(SpDrawing *drawing, const SpPlot *plot)
{
    g_autoptr(GArray) dots = collect_dots(drawing, plot);
    g_autoptr(GPtrArray) names = short_names(drawing, plot);
    draw_front(drawing, plot, dots);
    for (guint i = 0; i < dots->len; i++) {
        Dot dot = g_array_index(dots, Dot, i);
        SpMark mark = {SP_MARK_POINT, dot.series,
                       .radius = SP_MARK_RADIUS * (dot.point->on_front ? FRONT_SCALE : 1)};
        sp_is_gap(drawing, dot.series, dot.category, &mark.kind);
        mark = sp_draw_point(drawing, plot, dot.category, mark);
        double reach = SP_MARK_RADIUS;
        sp_tags_avoid(plot->tags,
                      (SpBox){mark.x - reach, mark.y - reach, mark.x + reach, mark.y + reach});
        char *text = tag_text(drawing, dot, mark.kind, names->pdata[dot.category]);
        if (text)
            sp_tags_add(plot->tags, (SpTag){text, mark.x, mark.y, SP_TAG_AROUND,
                                            dot.point->on_front || mark.kind >= SP_MARK_ABOVE});
    }
}

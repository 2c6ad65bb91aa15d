/* The marks of line charts, with steps or without. */
#include "stats/view/chart/upright.h"

#define MOST_MARKED_POINTS 40
#define MOST_HOVER_POINTS 2000.0 /* in a dense chart, over all its series */
#define COLUMN_WIDTH 0.5         /* of a dense line's finest detail, in pixels */

typedef struct {
    SpDrawing *drawing;
    const SpPlot *plot;
    size_t series;
} Line;

bool sp_lines_are_dense(const SpDrawing *drawing)
{
    return drawing->n_categories > MOST_MARKED_POINTS || drawing->kind == SP_CHART_STEPS;
}

static size_t category_at(const Line *line, size_t rank)
{
    return line->plot->places.order[rank];
}

static double x_at(const Line *line, size_t rank)
{
    return line->plot->places.centres[category_at(line, rank)];
}

static double value_at(const Line *line, size_t rank)
{
    return sp_chart_value(line->drawing->chart, line->series, category_at(line, rank));
}

static double y_at(const Line *line, size_t rank)
{
    return sp_scale_beyond(&line->plot->values, value_at(line, rank));
}

static bool is_drawn(const Line *line, size_t rank)
{
    return sp_scale_holds(line->plot->values.kind, value_at(line, rank));
}

/* Whether a stroke runs to this point from the one before it. */
static bool is_joined(const Line *line, size_t rank)
{
    return rank > 0 && rank < line->drawing->n_categories && is_drawn(line, rank - 1) &&
           is_drawn(line, rank) && !sp_chart_starts_group(line->drawing->chart, rank);
}

/* Adds the points from `first` that share its column of pixels, and returns the rank after them.
 * Only the first, the extremes and the last can be seen, so no spike is lost. */
static size_t add_column(const Line *line, GString *path, size_t first)
{
    size_t lowest = first;
    size_t highest = first;
    size_t end = first + 1;
    for (; is_joined(line, end) && x_at(line, end) - x_at(line, first) < COLUMN_WIDTH; end++) {
        lowest = value_at(line, end) < value_at(line, lowest) ? end : lowest;
        highest = value_at(line, end) > value_at(line, highest) ? end : highest;
    }
    size_t kept[] = {first, MIN(lowest, highest), MAX(lowest, highest), end - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        if (i == 0 && line->drawing->kind == SP_CHART_STEPS && is_joined(line, first))
            sp_path_add(path, true, x_at(line, first), y_at(line, first - 1));
        if (i == 0 || kept[i] != kept[i - 1])
            sp_path_add(path, is_joined(line, kept[i]), x_at(line, kept[i]), y_at(line, kept[i]));
    }
    return end;
}

static void draw_curve(const Line *line)
{
    SpDrawing *drawing = line->drawing;
    g_autoptr(GString) path = g_string_new(NULL);
    size_t rank = 0;
    while (rank < drawing->n_categories)
        rank = is_drawn(line, rank) ? add_column(line, path, rank) : rank + 1;
    if (path->len == 0)
        return;
    const char *name = sp_chart_series_name(drawing->chart, line->series);
    g_string_assign(drawing->canvas.hover, name ? name : "");
    sp_draw_curve(&drawing->canvas, "curve", line->series, path, sp_lines_are_dense(drawing));
}

/* Of a dense line, only the peaks outside the axis are marked. */
static bool is_cut_peak(const Line *line, size_t rank)
{
    double value = value_at(line, rank);
    int side = sp_range_side(line->drawing->style->value_range, value);
    return side && line->drawing->kind != SP_CHART_STEPS &&
           !(is_joined(line, rank) && side * value_at(line, rank - 1) >= side * value) &&
           !(is_joined(line, rank + 1) && side * value_at(line, rank + 1) > side * value);
}

static void draw_points(const Line *line)
{
    SpDrawing *drawing = line->drawing;
    bool dense = sp_lines_are_dense(drawing);
    double pitch = sp_box_width(line->plot->box) * (double)drawing->n_series / MOST_HOVER_POINTS;
    double last_x = -INFINITY;
    for (size_t rank = 0; rank < drawing->n_categories; rank++) {
        if (!is_drawn(line, rank) || !sp_is_in_view(drawing, category_at(line, rank)))
            continue;
        bool shows = !dense || (!is_joined(line, rank) && !is_joined(line, rank + 1)) ||
                     is_cut_peak(line, rank);
        if (!shows && x_at(line, rank) - last_x < fmax(pitch, 2))
            continue;
        SpMark mark = {shows ? SP_MARK_POINT : SP_MARK_HIDDEN, line->series,
                       .radius = dense ? SP_MARK_RADIUS / 2 : SP_MARK_RADIUS};
        mark = sp_draw_point(drawing, line->plot, category_at(line, rank), mark);
        if (shows)
            sp_label_value(drawing, line->plot, value_at(line, rank), mark.x, mark.y - mark.radius);
        last_x = x_at(line, rank);
    }
}

/* In a dense chart, a mark for each missing point would fill the bottom, so a gap gets one. */
static bool continues_gap(const Line *line, size_t rank)
{
    return sp_lines_are_dense(line->drawing) && rank > 0 && !is_drawn(line, rank - 1);
}

/* Marks along the bottom, where any line has a gap; no more than there is room for. */
static void mark_gaps(SpDrawing *drawing, const SpPlot *plot, SpMarkKind wanted)
{
    double last_x = -INFINITY;
    for (size_t rank = 0; rank < drawing->n_categories; rank++) {
        size_t category = plot->places.order[rank];
        double x = plot->places.centres[category];
        for (size_t series = 0; series < drawing->n_series; series++) {
            SpMarkKind kind;
            if (x - last_x < 2 * SP_MARK_RADIUS || !sp_is_gap(drawing, series, category, &kind) ||
                kind != wanted || !sp_is_in_view(drawing, category) ||
                continues_gap(&(Line){drawing, plot, series}, rank))
                continue;
            sp_hover_point(drawing, series, category);
            sp_draw_mark(&drawing->canvas,
                         (SpMark){kind, series, x, plot->box.bottom - SP_GAP, SP_MARK_RADIUS});
            last_x = x;
        }
    }
}

void sp_draw_lines(SpDrawing *drawing, const SpPlot *plot)
{
    SpBox view = plot->box;
    bool limits_x = sp_range_is_given(drawing->style->x_range);
    bool clips = limits_x || sp_range_is_given(drawing->style->value_range);
    if (limits_x)
        view = (SpBox){plot->places.scale.from, view.top, plot->places.scale.to, view.bottom};
    if (clips)
        sp_begin_clip(&drawing->canvas,
                      (SpBox){view.left, view.top - 1, view.right, view.bottom + 1});
    for (size_t series = 0; series < drawing->n_series; series++)
        draw_curve(&(Line){drawing, plot, series});
    if (clips)
        sp_end_clip(&drawing->canvas);
    for (size_t series = 0; series < drawing->n_series; series++)
        draw_points(&(Line){drawing, plot, series});
    mark_gaps(drawing, plot, SP_MARK_MISSING);
    mark_gaps(drawing, plot, SP_MARK_OFF_SCALE);
}

/* The marks of line charts. */
#include "stats/view/chart/upright.h"

#define MOST_MARKED_POINTS 40
#define MOST_HOVER_POINTS 2000.0 /* in a dense chart, over all its series */
#define COLUMN_WIDTH 0.5         /* of a dense line's finest detail, in pixels */
#define CAP 3.0

typedef struct {
    SpDrawing *drawing;
    const SpPlot *plot;
    size_t series;
} Line;

bool sp_lines_are_dense(const SpDrawing *drawing)
{
    return drawing->n_categories > MOST_MARKED_POINTS;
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
    return sp_scale_at(&line->plot->values, value_at(line, rank));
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

static void draw_point(const Line *line, size_t rank, SpMarkKind kind)
{
    SpDrawing *drawing = line->drawing;
    const SpScale *scale = &line->plot->values;
    size_t category = category_at(line, rank);
    const SpChartPoint *point = sp_chart_point(drawing->chart, line->series, category);
    bool dense = sp_lines_are_dense(drawing);
    double x = x_at(line, rank);
    if (point->has_interval) {
        SpBox ends = {x, sp_scale_at(scale, point->high), x, sp_scale_at(scale, point->low)};
        sp_draw_whisker(&drawing->canvas,
                        (SpWhisker){ends, dense ? 0 : CAP, dense, sp_line_colour(line->series)});
    }
    sp_hover_point(drawing, line->series, category);
    sp_draw_mark(&drawing->canvas, (SpMark){kind, line->series, x, y_at(line, rank),
                                            dense ? SP_MARK_RADIUS / 2 : SP_MARK_RADIUS});
}

static void draw_points(const Line *line)
{
    SpDrawing *drawing = line->drawing;
    bool dense = sp_lines_are_dense(drawing);
    double pitch = sp_box_width(line->plot->box) * (double)drawing->n_series / MOST_HOVER_POINTS;
    double last_x = -INFINITY;
    for (size_t rank = 0; rank < drawing->n_categories; rank++) {
        if (!is_drawn(line, rank))
            continue;
        bool shows = !dense || (!is_joined(line, rank) && !is_joined(line, rank + 1));
        if (!shows && x_at(line, rank) - last_x < fmax(pitch, 2))
            continue;
        draw_point(line, rank, shows ? SP_MARK_POINT : SP_MARK_HIDDEN);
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
                kind != wanted || continues_gap(&(Line){drawing, plot, series}, rank))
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
    for (size_t series = 0; series < drawing->n_series; series++)
        draw_curve(&(Line){drawing, plot, series});
    for (size_t series = 0; series < drawing->n_series; series++)
        draw_points(&(Line){drawing, plot, series});
    mark_gaps(drawing, plot, SP_MARK_MISSING);
    mark_gaps(drawing, plot, SP_MARK_OFF_SCALE);
}

/* Charts whose values go across: horizontal bars, and changes with their intervals.
 * Each has names on its left, under their groups' headings, and the values on its right. */
#include "stats/view/chart/drawing.h"
#include "stats/view/chart/fit.h"
#include "stats/view/chart/short_names.h"

#define NATURAL_PLOT_WIDTH 360.0
#define NATURAL_NAMES_WIDTH 600.0
#define NATURAL_LANE 10.0 /* for each series in a row */
#define NATURAL_ROW_PADDING 8.0
#define TALLEST_NATURAL_PLOT 8000.0
#define LEAST_PLOT_HEIGHT 10.0
#define LEAST_PLOT_SHARE 0.4 /* of the width */
#define TEXT_PITCH 1.15      /* over the size of the text */
#define FILLED 0.75          /* of a row */
#define THICKEST_BAR 28.0
#define TICK_PITCH 60.0
#define INSET 6.0 /* keeps marks at the ends of the axis off the text */
#define CAP 3.0
#define DOT_SCALE 1.15

typedef struct {
    SpBox box;
    SpScale values;
    double row;  /* its height */
    double size; /* of the text in rows */
    GPtrArray *names;
    double values_right; /* where the column of values ends; 0 if there is none */
    double free_from;    /* the y that the next name must reach */
    size_t left_out;
} Rows;

static bool has_heading(const SpChart *chart, size_t category)
{
    bool starts = sp_chart_starts_group(chart, category);
    return starts || (category == 0 && sp_chart_category(chart, 0)->group);
}

static double count_rows(const SpDrawing *drawing)
{
    double rows = 0;
    for (size_t i = 0; i < drawing->n_categories; i++)
        rows += 1 + has_heading(drawing->chart, i);
    return fmax(rows, 1);
}

static GPtrArray *collect_names(const SpDrawing *drawing)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < drawing->n_categories; i++)
        g_ptr_array_add(names, g_strdup(sp_chart_category(drawing->chart, i)->label));
    return names;
}

/* The text for the column of values; "" for a value that is missing. */
static char *format_value(const SpDrawing *drawing, size_t category)
{
    double value = sp_chart_value(drawing->chart, 0, category);
    return isnan(value) ? g_strdup("") : sp_value_label(drawing, value);
}

static double values_width(const SpDrawing *drawing, double size)
{
    double widest = 0;
    for (size_t i = 0; drawing->n_series == 1 && i < drawing->n_categories; i++) {
        g_autofree char *text = format_value(drawing, i);
        widest = fmax(widest, sp_label_width(text, size));
    }
    return widest;
}

static double natural_width(const SpDrawing *drawing)
{
    g_autoptr(GPtrArray) names = collect_names(drawing);
    double text = fmin(sp_widest_label(names, SP_LABEL_SIZE), NATURAL_NAMES_WIDTH) +
                  values_width(drawing, SP_LABEL_SIZE);
    return fmax(text + NATURAL_PLOT_WIDTH, text / (1 - LEAST_PLOT_SHARE) + SP_GAP);
}

static bool is_crowded(const Rows *rows)
{
    return rows->row < rows->size * TEXT_PITCH;
}

static void arrange_across(Rows *rows, SpDrawing *drawing, SpBox area)
{
    double values = is_crowded(rows) ? 0 : values_width(drawing, rows->size);
    double width = sp_box_width(area);
    rows->names = collect_names(drawing);
    bool shortened =
        sp_fit_labels(rows->names, rows->size, width * (1 - LEAST_PLOT_SHARE) - values);
    sp_note_crowding(drawing, 0, shortened);
    rows->box.left =
        area.left + fmax(sp_widest_label(rows->names, rows->size), rows->size) + SP_GAP;
    rows->box.right = area.right - (values > 0 ? values + SP_GAP : 0);
    rows->values_right = values > 0 ? area.right : 0;

    double steps = sp_box_width(rows->box) / TICK_PITCH;
    rows->values = sp_scale_within(drawing->scale_kind, drawing->extent,
                                   drawing->style->value_range, steps, false);
    double overhang = sp_widest_tick(&rows->values, SP_LABEL_SIZE) / 2;
    rows->values.from = fmax(rows->box.left + INSET, area.left + overhang);
    rows->values.to = fmin(rows->box.right - INSET, area.right - overhang);
}

static void draw_upright(SpDrawing *drawing, const Rows *rows, SpRuleStyle style, double value,
                         SpBox span)
{
    span.left = span.right = sp_scale_at(&rows->values, value);
    sp_draw_rule(&drawing->canvas, style, span);
}

/* The grid of the rows from `top` to `bottom`; it leaves out headings, which may reach across. */
static void draw_grid(SpDrawing *drawing, const Rows *rows, double top, double bottom)
{
    SpBox span = {.top = top, .bottom = bottom};
    const SpScale *scale = &rows->values;
    for (size_t i = 0; i < scale->n_ticks; i++)
        draw_upright(drawing, rows, SP_RULE_GRID, scale->ticks[i].value, span);
    if (sp_shows_reference(drawing, scale))
        draw_upright(drawing, rows, SP_RULE_REFERENCE, drawing->chart->reference, span);
    if (drawing->kind == SP_CHART_ROWS)
        draw_upright(drawing, rows, SP_RULE_AXIS, sp_bar_base(drawing, scale), span);
}

static void draw_value_axis(SpDrawing *drawing, const Rows *rows)
{
    const SpScale *scale = &rows->values;
    double y = rows->box.bottom;
    sp_draw_rule(&drawing->canvas, SP_RULE_AXIS, (SpBox){scale->from, y, scale->to, y});
    double free_from = -INFINITY;
    for (size_t i = 0; i < scale->n_ticks; i++) {
        double x = sp_scale_at(scale, scale->ticks[i].value);
        double half = sp_label_width(scale->ticks[i].label, SP_LABEL_SIZE) / 2;
        sp_draw_rule(&drawing->canvas, SP_RULE_AXIS, (SpBox){x, y, x, y + CAP});
        if (x - half < free_from)
            continue;
        SpTextPlace place = {"tick",           x, y + SP_GAP + SP_LABEL_SIZE / 2, SP_LABEL_SIZE,
                             SP_ANCHOR_MIDDLE, 0};
        sp_draw_text(&drawing->canvas, place, scale->ticks[i].label);
        free_from = x + half + SP_GAP / 2;
    }
}

static void draw_point(SpDrawing *drawing, const Rows *rows, size_t series, size_t category,
                       SpBox lane)
{
    SpCanvas *canvas = &drawing->canvas;
    const SpScale *scale = &rows->values;
    const SpChartPoint *point = sp_chart_point(drawing->chart, series, category);
    double y = (lane.top + lane.bottom) / 2;
    double radius = fmax(fmin(SP_MARK_RADIUS, sp_box_height(lane) / 2), 1);
    lane.left = sp_scale_at(scale, sp_bar_base(drawing, scale));
    lane.right = sp_scale_at(scale, sp_chart_value(drawing->chart, series, category));

    sp_hover_point(drawing, series, category);
    SpMarkKind gap;
    if (sp_is_gap(drawing, series, category, &gap)) {
        double x = gap == SP_MARK_OFF_SCALE ? scale->from : lane.left;
        x += x + SP_GAP > scale->to ? -SP_GAP : SP_GAP;
        sp_draw_mark(canvas, (SpMark){gap, series, x, y, radius});
        return;
    }
    if (drawing->kind == SP_CHART_ROWS)
        sp_draw_bar(canvas, "bar", series, lane);
    if (point->has_interval) {
        SpBox ends = {sp_scale_at(scale, point->low), y, sp_scale_at(scale, point->high), y};
        double cap = sp_interval_is_cut(drawing, point) ? 0 : fmin(CAP, radius);
        sp_draw_whisker(canvas, (SpWhisker){ends, cap, .faint = point->noise});
    }
    int side = sp_range_side(drawing->style->value_range, sp_value_to_double(point->value));
    if (side)
        sp_draw_mark(canvas, (SpMark){side > 0 ? SP_MARK_RIGHT : SP_MARK_LEFT, series, lane.right,
                                      y, radius * DOT_SCALE});
    else if (drawing->kind == SP_CHART_CHANGES)
        sp_draw_mark(canvas, (SpMark){point->noise ? SP_MARK_NOISE : SP_MARK_POINT, series,
                                      lane.right, y, radius * DOT_SCALE});
}

/* Whether a line of text has room at `y`, which it then takes. */
static bool claim_line(Rows *rows, double y)
{
    bool has_room = y >= rows->free_from;
    if (has_room)
        rows->free_from = y + rows->size;
    else
        rows->left_out++;
    return has_room;
}

static void draw_row(SpDrawing *drawing, Rows *rows, size_t category, double y)
{
    SpCanvas *canvas = &drawing->canvas;
    double count = (double)drawing->n_series;
    double lane = fmin(FILLED * rows->row / fmax(count, 1), THICKEST_BAR);
    for (size_t series = 0; series < drawing->n_series; series++) {
        double top = y + ((double)series - count / 2) * lane;
        draw_point(drawing, rows, series, category, (SpBox){.top = top, .bottom = top + lane});
    }
    if (!claim_line(rows, y))
        return;
    const char *whole = sp_chart_category(drawing->chart, category)->label;
    if (!g_str_equal(whole, rows->names->pdata[category]))
        g_string_assign(canvas->hover, whole);
    SpTextPlace place = {"category", rows->box.left - SP_GAP, y, rows->size, SP_ANCHOR_END, 0};
    sp_draw_text(canvas, place, rows->names->pdata[category]);
    if (rows->values_right > 0) {
        g_autofree char *text = format_value(drawing, category);
        sp_draw_text(canvas,
                     (SpTextPlace){"value", rows->values_right, y, rows->size, SP_ANCHOR_END, 0},
                     text);
    }
}

static void draw_heading(SpDrawing *drawing, Rows *rows, const char *group, SpBox band)
{
    double y = (band.top + band.bottom) / 2;
    if (!group) {
        sp_draw_rule(&drawing->canvas, SP_RULE_DIVIDER, (SpBox){band.left, y, band.right, y});
        return;
    }
    sp_draw_shade(&drawing->canvas, band);
    if (!claim_line(rows, y))
        return;
    /* Text taller than its row must keep off the marks of the next. */
    double right = is_crowded(rows) ? rows->box.left : band.right;
    g_autofree char *text = sp_fit_label(group, rows->size, right - band.left - SP_GAP);
    sp_draw_text(&drawing->canvas,
                 (SpTextPlace){"group", band.left + SP_GAP / 2, y, rows->size, SP_ANCHOR_START, 0},
                 text);
}

static void draw_rows(SpDrawing *drawing, Rows *rows, SpBox area)
{
    double top = rows->box.top;
    size_t first = 0;
    for (size_t end = 1; end <= drawing->n_categories; end++) {
        if (end < drawing->n_categories && !sp_chart_starts_group(drawing->chart, end))
            continue;
        if (has_heading(drawing->chart, first)) {
            draw_heading(drawing, rows, sp_chart_category(drawing->chart, first)->group,
                         (SpBox){area.left, top, area.right, top + rows->row});
            top += rows->row;
        }
        draw_grid(drawing, rows, top, top + (double)(end - first) * rows->row);
        for (; first < end; first++) {
            draw_row(drawing, rows, first, top + rows->row / 2);
            top += rows->row;
        }
    }
}

static double draw(SpDrawing *drawing, SpBox area)
{
    g_autoptr(GPtrArray) title =
        sp_axis_title_lines(drawing->value_title, sp_box_width(area), sp_box_height(area) / 3);
    double ticks_height = SP_GAP + SP_LABEL_SIZE * SP_LEADING;
    double below = ticks_height + sp_paragraph_height(title, SP_AXIS_TITLE_SIZE) + SP_GAP / 2;
    double natural_row = NATURAL_ROW_PADDING + NATURAL_LANE * fmax((double)drawing->n_series, 1);
    double height = isinf(area.bottom)
                        ? fmin(natural_row * count_rows(drawing), TALLEST_NATURAL_PLOT)
                        : fmax(sp_box_height(area) - below, LEAST_PLOT_HEIGHT);

    Rows rows = {.box = {.top = area.top, .bottom = area.top + height}, .free_from = -INFINITY};
    rows.row = height / count_rows(drawing);
    rows.size =
        fmin(fmax(floor(rows.row / TEXT_PITCH), sp_least_label_size(drawing)), SP_LABEL_SIZE);
    arrange_across(&rows, drawing, area);
    draw_rows(drawing, &rows, area);
    draw_value_axis(drawing, &rows);
    sp_note_crowding(drawing, rows.left_out, false);
    g_ptr_array_unref(rows.names);

    double half = sp_widest_label(title, SP_AXIS_TITLE_SIZE) / 2;
    double x = fmin((rows.values.from + rows.values.to) / 2, area.right - half);
    SpTextPlace place = {
        "value-title",      fmax(x, area.left + half), rows.box.bottom + ticks_height + SP_GAP / 2,
        SP_AXIS_TITLE_SIZE, SP_ANCHOR_MIDDLE,          0};
    sp_draw_lines_of_text(&drawing->canvas, place, title);
    return rows.box.bottom + below;
}

const SpChartBody sp_rows_body = {natural_width, draw};

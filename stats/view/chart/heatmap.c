/* Heat maps: a row of cells for each series, and a bar that says what their colours mean. */
#include "stats/view/chart/category_axis.h"
#include "stats/view/chart/fit.h"
#include "stats/view/chart/short_names.h"
#include "stats/view/chart/tags.h"

#define NATURAL_ROW 26.0
#define NATURAL_CELL 46.0
#define LEAST_NATURAL_HEIGHT 120.0
#define TALLEST_NATURAL_HEIGHT 4000.0
#define NATURAL_NAMES_WIDTH 300.0
#define NATURAL_KEY_WIDTH 90.0
#define LEAST_HEIGHT 20.0
#define NAMES_SHARE 0.3 /* of the width */
#define KEY_WIDTH 10.0
#define TALLEST_KEY 260.0
#define KEY_STEPS 48
#define TICK_PITCH 20.0
#define CELL_GAP 0.5

typedef struct {
    SpBox box;
    SpScale values; /* from 0 to 1 */
    GPtrArray *names;
    bool has_key;
} Map;

static GPtrArray *collect_names(const SpDrawing *drawing)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < drawing->n_series; i++) {
        const char *name = sp_chart_series_name(drawing->chart, i);
        g_ptr_array_add(names, g_strdup(name ? name : ""));
    }
    return names;
}

static double natural_width(const SpDrawing *drawing)
{
    g_autoptr(GPtrArray) names = collect_names(drawing);
    double names_width = fmin(sp_widest_label(names, SP_LABEL_SIZE), NATURAL_NAMES_WIDTH);
    double rest = NATURAL_KEY_WIDTH + sp_natural_slots_width(drawing, NATURAL_CELL, 0);
    return fmax(names_width + rest + 2 * SP_AXIS_TITLE_SIZE, names_width / NAMES_SHARE);
}

/* Ratios to a baseline are blue below it and red above. Other values grow darker as they rise. */
static SpColour colour_at(const SpDrawing *drawing, const SpScale *scale, double fraction)
{
    static const SpColour rising[] = {0xf7fbd9, 0xb5e2b6, 0x41b0c3, 0x2360a8, 0x0b1f5c};
    static const SpColour diverging[] = {0x2166ac, 0x92c5de, 0xf7f7f7, 0xf4a582, 0xb2182b};
    const SpChartColours *own = &drawing->style->colours;
    if (own->count == 1)
        return sp_blend_colours(0xffffff, own->items[0], fraction);
    if (own->count)
        return sp_ramp_colour(own->items, own->count, fraction);
    if (!sp_shows_reference(drawing, scale))
        return sp_ramp_colour(rising, G_N_ELEMENTS(rising), fraction);
    double middle = sp_scale_at(scale, drawing->chart->reference);
    double distance = (fraction - middle) / fmax(middle, 1 - middle);
    return sp_ramp_colour(diverging, G_N_ELEMENTS(diverging), (1 + distance) / 2);
}

static void draw_cell(SpDrawing *drawing, const Map *map, size_t series, size_t category,
                      SpBox cell)
{
    double x = (cell.left + cell.right) / 2;
    double y = (cell.top + cell.bottom) / 2;
    double side = fmin(sp_box_width(cell), sp_box_height(cell));
    sp_hover_point(drawing, series, category);
    SpMarkKind gap;
    if (sp_is_gap(drawing, series, category, &gap)) {
        sp_draw_mark(&drawing->canvas, (SpMark){gap, 0, x, y, fmin(SP_MARK_RADIUS, side / 2)});
        return;
    }
    double value = sp_chart_value(drawing->chart, series, category);
    SpColour fill = colour_at(drawing, &map->values, sp_scale_at(&map->values, value));
    sp_draw_cell(&drawing->canvas, "cell", fill, cell);

    g_autofree char *text = sp_value_label(drawing, value);
    double size = sp_value_label_size(drawing);
    bool is_wanted =
        drawing->style->value_labels || sp_range_side(drawing->style->value_range, value);
    if (is_wanted && size <= sp_box_height(cell) &&
        sp_label_width(text, size) <= sp_box_width(cell))
        sp_draw_text_on(&drawing->canvas, (SpTextPlace){"value", x, y, size, SP_ANCHOR_MIDDLE, 0},
                        text, fill);
    else if (is_wanted)
        sp_notes_add(drawing->notes, SP_NOTE_WARNING, NULL, 0,
                     "some cells have no room for their values; give a larger --size");
}

static void draw_rows(SpDrawing *drawing, const Map *map, const SpPlaces *places)
{
    double row = sp_box_height(map->box) / fmax((double)drawing->n_series, 1);
    double gap = fmin(row, places->slot) > 8 * CELL_GAP ? CELL_GAP : 0;
    double free_from = map->box.top - SP_GAP;
    size_t left_out = 0;
    for (size_t series = 0; series < drawing->n_series; series++) {
        double top = map->box.top + (double)series * row;
        for (size_t category = 0; category < drawing->n_categories; category++) {
            double half = places->slot / 2 - gap;
            double x = places->centres[category];
            draw_cell(drawing, map, series, category,
                      (SpBox){x - half, top + gap, x + half, top + row - gap});
        }
        double y = top + row / 2;
        if (y - SP_LABEL_SIZE / 2 < free_from ||
            y + SP_LABEL_SIZE / 2 > map->box.bottom + SP_GAP / 2) {
            left_out++;
            continue;
        }
        SpTextPlace place = {"row", map->box.left - SP_GAP, y, SP_LABEL_SIZE, SP_ANCHOR_END, 0};
        sp_draw_text(&drawing->canvas, place, map->names->pdata[series]);
        free_from = y + SP_LABEL_SIZE / 2;
    }
    sp_note_crowding(drawing, left_out, false);
}

static void draw_side_title(SpDrawing *drawing, const char *role, const char *title, double x,
                            SpBox span)
{
    if (!title || !*title)
        return;
    g_autofree char *text = sp_fit_label(title, SP_AXIS_TITLE_SIZE, sp_box_height(span));
    SpTextPlace place = {
        role, x, (span.top + span.bottom) / 2, SP_AXIS_TITLE_SIZE, SP_ANCHOR_MIDDLE, 90};
    sp_draw_text(&drawing->canvas, place, text);
}

static void draw_key(SpDrawing *drawing, const Map *map)
{
    SpCanvas *canvas = &drawing->canvas;
    double left = map->box.right + 2 * SP_GAP;
    double right = left + KEY_WIDTH;
    double height = fmin(sp_box_height(map->box), TALLEST_KEY);
    double bottom = map->box.top + height;
    for (int i = 0; i < KEY_STEPS; i++) {
        SpColour fill = colour_at(drawing, &map->values, (i + 0.5) / KEY_STEPS);
        sp_draw_cell(canvas, "key", fill,
                     (SpBox){left, map->box.top, right, bottom - height * i / KEY_STEPS});
    }
    double free_below = INFINITY;
    for (size_t i = 0; i < map->values.n_ticks; i++) {
        const SpTick *tick = &map->values.ticks[i];
        double y = bottom - height * sp_scale_at(&map->values, tick->value);
        if (y > free_below)
            continue;
        sp_draw_rule(canvas, SP_RULE_AXIS, (SpBox){right, y, right + SP_TICK_LENGTH, y});
        sp_draw_text(canvas,
                     (SpTextPlace){"tick", right + SP_GAP, y, SP_LABEL_SIZE, SP_ANCHOR_START, 0},
                     tick->label);
        free_below = y - SP_LABEL_SIZE * SP_LEADING;
    }
}

static Map arrange_across(SpDrawing *drawing, SpBox area, double height)
{
    Map map = {
        .names = collect_names(drawing),
        .values = sp_scale_within(drawing->scale_kind, drawing->extent, drawing->style->value_range,
                                  fmin(height, TALLEST_KEY) / TICK_PITCH, false),
        .has_key = drawing->style->legend != SP_LEGEND_NONE,
    };
    map.values.to = 1;
    double title = SP_AXIS_TITLE_SIZE * SP_LEADING;
    sp_note_crowding(drawing, 0,
                     sp_fit_labels(map.names, SP_LABEL_SIZE, NAMES_SHARE * sp_box_width(area)));
    double key = KEY_WIDTH + 4 * SP_GAP + sp_widest_tick(&map.values, SP_LABEL_SIZE) + title;
    map.box.top = area.top + SP_GAP;
    map.box.left = area.left + (drawing->chart->labels.series ? title + SP_GAP / 2 : 0) +
                   sp_widest_label(map.names, SP_LABEL_SIZE) + SP_GAP;
    map.box.right = fmax(area.right - (map.has_key ? key : 0), map.box.left + 1);
    return map;
}

static double draw(SpDrawing *drawing, SpBox area)
{
    double natural = CLAMP(NATURAL_ROW * (double)drawing->n_series, LEAST_NATURAL_HEIGHT,
                           TALLEST_NATURAL_HEIGHT);
    Map map =
        arrange_across(drawing, area, isinf(area.bottom) ? natural : sp_box_height(area) * 0.7);
    SpPlaces places = sp_places_new(drawing, map.box.left, map.box.right);
    SpBox under = {map.box.left, area.top, area.right, area.bottom};
    SpCategoryAxis axis = sp_category_axis_new(drawing, &places, map.box, under);
    map.box.bottom = isinf(area.bottom)
                         ? map.box.top + natural
                         : fmax(area.bottom - axis.height, map.box.top + LEAST_HEIGHT);
    double bottom = map.box.bottom + axis.height;

    draw_rows(drawing, &map, &places);
    sp_category_axis_draw(&axis, drawing, map.box);
    double half_line = SP_AXIS_TITLE_SIZE * SP_LEADING / 2;
    draw_side_title(drawing, "series-title", drawing->chart->labels.series, area.left + half_line,
                    map.box);
    if (map.has_key) {
        SpBox beside = {.top = area.top, .bottom = fmin(bottom, map.box.top + TALLEST_KEY)};
        draw_key(drawing, &map);
        draw_side_title(drawing, "value-title", drawing->value_title, area.right - half_line,
                        beside);
    }
    sp_category_axis_clear(&axis);
    sp_places_clear(&places);
    g_ptr_array_unref(map.names);
    return bottom;
}

const SpChartBody sp_heatmap_body = {natural_width, draw};

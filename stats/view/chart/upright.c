/* The axes of charts whose values go up: bars, stacks and lines. */
#include "stats/view/chart/upright.h"

#include "stats/view/chart/band.h"
#include "stats/view/chart/fit.h"
#include "stats/view/chart/survey.h"

#define NATURAL_HEIGHT 230.0
#define NATURAL_PANEL_HEIGHT 160.0 /* of one among several */
#define PANEL_GAP 18.0
#define NATURAL_LINES_WIDTH 520.0
#define LEAST_HEIGHT 20.0
#define AXIS_WIDTH 60.0 /* a guess, for choosing a width */
#define WIDEST_LEVEL_SLOT 110.0
#define ROOMY_WIDTH 720.0 /* up to here, slots widen so that their labels can lie level */
#define LEAST_SLOT 13.0
#define NATURAL_BAND_HEIGHT 420.0
#define BANDS_SHARE 0.45 /* of a fixed height */
#define TITLE_SHARE 0.15 /* of the width */
#define TICK_PITCH 34.0
#define TICK_LENGTH 3.0
#define LAYOUT_PASSES 4

typedef struct {
    SpPlot plot; /* of one panel; the last, while the labels are drawn */
    SpBand labels;
    SpBand groups;
    GPtrArray *value_title;
    GPtrArray *category_title;
    double panel_height;
    double below; /* the height of all that is under the plot */
} Layout;

static void clear_layout(Layout *layout)
{
    sp_places_clear(&layout->plot.places);
    sp_band_clear(&layout->labels);
    sp_band_clear(&layout->groups);
    g_clear_pointer(&layout->value_title, g_ptr_array_unref);
    g_clear_pointer(&layout->category_title, g_ptr_array_unref);
}

static double natural_width(const SpDrawing *drawing)
{
    if (drawing->kind == SP_CHART_LINES)
        return NATURAL_LINES_WIDTH;
    double slots = sp_count_slots(drawing->chart);
    double bars = drawing->kind == SP_CHART_BARS ? (double)drawing->n_series : 1;
    double comfortable = 18 + 14 * bars;
    for (size_t i = 0; i < drawing->n_categories; i++) {
        const char *label = sp_chart_category(drawing->chart, i)->label;
        double level = sp_label_width(label, SP_LABEL_SIZE) + SP_GAP;
        comfortable = fmax(comfortable, fmin(level, WIDEST_LEVEL_SLOT));
    }
    double tight = fmax(LEAST_SLOT, 4 + 6 * bars);
    return AXIS_WIDTH + fmax(fmin(slots * comfortable, ROOMY_WIDTH), slots * tight);
}

/* Each label owns the width up to half way to its neighbours, on both sides alike. */
static void share_room(SpBand *band, SpBox box)
{
    SpBandLabel *labels = (SpBandLabel *)(void *)band->labels->data;
    for (guint i = 0; i < band->labels->len; i++) {
        double x = labels[i].x;
        double before = i ? x - labels[i - 1].x : 2 * (x - box.left + SP_GAP);
        double after =
            i + 1 < band->labels->len ? labels[i + 1].x - x : 2 * (box.right - x + SP_GAP);
        labels[i].room = fmin(before, after);
    }
}

static void collect_labels(Layout *layout, const SpDrawing *drawing)
{
    const SpPlaces *places = &layout->plot.places;
    for (size_t i = 0; places->has_round_ticks && i < places->scale.n_ticks; i++) {
        const SpTick *tick = &places->scale.ticks[i];
        sp_band_add(&layout->labels, (SpBandLabel){.text = tick->label,
                                                   .x = sp_scale_at(&places->scale, tick->value)});
    }
    for (size_t rank = 0; !places->has_round_ticks && rank < drawing->n_categories; rank++) {
        size_t index = places->order[rank];
        const SpChartCategory *category = sp_chart_category(drawing->chart, index);
        sp_band_add(&layout->labels, (SpBandLabel){category->label, places->centres[index], 0,
                                                   category->is_summary});
    }
    share_room(&layout->labels, layout->plot.box);
}

static void collect_groups(Layout *layout, const SpDrawing *drawing)
{
    const SpPlaces *places = &layout->plot.places;
    size_t first = 0;
    for (size_t end = 1; end <= drawing->n_categories; end++) {
        if (end < drawing->n_categories && !sp_chart_starts_group(drawing->chart, end))
            continue;
        const char *group = sp_chart_category(drawing->chart, first)->group;
        double from = places->centres[first];
        double to = places->centres[end - 1];
        if (group)
            sp_band_add(&layout->groups,
                        (SpBandLabel){group, (from + to) / 2, to - from + places->slot, false});
        first = end;
    }
}

static double with_gap(double height)
{
    return height > 0 ? SP_GAP + height : 0;
}

static void arrange_below(Layout *layout, const SpDrawing *drawing, SpBox area)
{
    collect_labels(layout, drawing);
    collect_groups(layout, drawing);
    bool grouped = layout->groups.labels->len > 0;
    double room = isinf(area.bottom) ? NATURAL_BAND_HEIGHT : BANDS_SHARE * sp_box_height(area);
    /* Each of the two bands has half of the room, and what the other leaves. */
    sp_band_arrange(&layout->groups, (SpBandLimits){room / 2, INFINITY});
    sp_band_arrange(&layout->labels,
                    (SpBandLimits){room - layout->groups.height, grouped ? INFINITY : area.left});
    sp_band_arrange(&layout->groups, (SpBandLimits){room - layout->labels.height, INFINITY});

    const SpPlaces *places = &layout->plot.places;
    const char *given = drawing->style->category_title;
    const char *name = given ? given : drawing->whole->labels.category;
    bool is_log = !given && places->is_numeric && places->scale.kind == SP_SCALE_LOG;
    g_autofree char *title = g_strconcat(name ? name : "", is_log ? " (log scale)" : "", NULL);
    layout->below = fmax(with_gap(layout->labels.height), SP_GAP) + with_gap(layout->groups.height);
    double spare = sp_box_height(area) - layout->below - LEAST_HEIGHT - 2 * SP_GAP;
    layout->category_title = sp_axis_title_lines(spare < SP_AXIS_TITLE_SIZE ? NULL : title,
                                                 sp_box_width(layout->plot.box), spare);
    layout->below += with_gap(sp_paragraph_height(layout->category_title, SP_AXIS_TITLE_SIZE));
}

static double panel_top(const Layout *layout, SpBox area, size_t panel)
{
    return area.top + (double)panel * (layout->panel_height + PANEL_GAP);
}

/* Turns to a panel, and returns the width that its value axis needs. */
static double arrange_panel(Layout *layout, SpDrawing *drawing, SpBox area, size_t panel)
{
    sp_survey_panel(drawing, panel);
    SpPlot *plot = &layout->plot;
    double height = layout->panel_height;
    plot->box.top = panel_top(layout, area, panel) + SP_GAP;
    plot->box.bottom = plot->box.top + height;
    plot->values = sp_scale_new(drawing->scale_kind, drawing->extent, height / TICK_PITCH, false);
    plot->values.from = plot->box.bottom;
    plot->values.to = plot->box.top;

    /* The title may reach down beside the labels, unless they slant into its way. */
    bool reaches_down =
        panel + 1 == sp_chart_panel_count(drawing->whole) && layout->labels.angle != SP_SLANT;
    g_clear_pointer(&layout->value_title, g_ptr_array_unref);
    layout->value_title = sp_axis_title_lines(drawing->value_title,
                                              height + SP_GAP + (reaches_down ? layout->below : 0),
                                              TITLE_SHARE * sp_box_width(area));
    return sp_paragraph_height(layout->value_title, SP_AXIS_TITLE_SIZE) + SP_GAP / 2 +
           sp_widest_tick(&plot->values, SP_LABEL_SIZE) + SP_GAP;
}

/* Lays everything out around value axes `axis_width` wide, and returns the width they need. */
static double arrange(Layout *layout, SpDrawing *drawing, SpBox area, double axis_width)
{
    SpPlot *plot = &layout->plot;
    plot->box = (SpBox){area.left + axis_width, area.top + SP_GAP, area.right, 0};
    plot->box.right = fmax(plot->box.right, plot->box.left + 1);
    plot->places = sp_places_new(drawing, plot->box.left, plot->box.right);
    layout->labels = sp_band_new(plot->box.left - SP_GAP, plot->box.right + SP_GAP);
    layout->groups = sp_band_new(layout->labels.left, layout->labels.right);
    arrange_below(layout, drawing, area);

    size_t count = sp_chart_panel_count(drawing->whole);
    double room = area.bottom - layout->below - plot->box.top;
    if (isinf(room))
        layout->panel_height = count > 1 ? NATURAL_PANEL_HEIGHT : NATURAL_HEIGHT;
    else
        layout->panel_height = fmax((room + PANEL_GAP) / (double)count - PANEL_GAP, LEAST_HEIGHT);
    double needed = 0;
    for (size_t panel = 0; panel < count; panel++)
        needed = fmax(needed, arrange_panel(layout, drawing, area, panel));
    return needed;
}

static void draw_value_axis(SpDrawing *drawing, const Layout *layout, SpBox area)
{
    SpCanvas *canvas = &drawing->canvas;
    const SpScale *scale = &layout->plot.values;
    SpBox box = layout->plot.box;
    double free_below = INFINITY;
    for (size_t i = 0; i < scale->n_ticks; i++) {
        double y = sp_scale_at(scale, scale->ticks[i].value);
        sp_draw_rule(canvas, SP_RULE_GRID, (SpBox){box.left - TICK_LENGTH, y, box.right, y});
        if (y > free_below)
            continue;
        sp_draw_text(canvas,
                     (SpTextPlace){"tick", box.left - SP_GAP, y, SP_LABEL_SIZE, SP_ANCHOR_END, 0},
                     scale->ticks[i].label);
        free_below = y - SP_LABEL_SIZE * SP_LEADING;
    }
    double half_length = sp_widest_label(layout->value_title, SP_AXIS_TITLE_SIZE) / 2;
    double y = fmax((box.top + box.bottom) / 2, box.top - SP_GAP + half_length);
    for (guint i = 0; i < layout->value_title->len; i++) {
        double x = area.left + (i + 0.5) * SP_AXIS_TITLE_SIZE * SP_LEADING;
        sp_draw_text(canvas,
                     (SpTextPlace){"value-title", x, y, SP_AXIS_TITLE_SIZE, SP_ANCHOR_MIDDLE, 90},
                     layout->value_title->pdata[i]);
    }
}

static void draw_category_axis(SpDrawing *drawing, const Layout *layout)
{
    SpCanvas *canvas = &drawing->canvas;
    SpBox box = layout->plot.box;
    for (guint i = 0; layout->plot.places.is_numeric && i < layout->labels.labels->len; i++) {
        double x = g_array_index(layout->labels.labels, SpBandLabel, i).x;
        sp_draw_rule(canvas, SP_RULE_AXIS, (SpBox){x, box.bottom, x, box.bottom + TICK_LENGTH});
    }
    guint left_out = sp_band_draw(&layout->labels, canvas, "category", box.bottom + SP_GAP);
    double top = box.bottom + with_gap(layout->labels.height);
    for (guint i = 0; i < layout->groups.labels->len; i++) {
        const SpBandLabel *group = &g_array_index(layout->groups.labels, SpBandLabel, i);
        double y = top + SP_GAP / 2;
        sp_draw_rule(canvas, SP_RULE_DIVIDER,
                     (SpBox){group->x - group->room / 2, y, group->x + group->room / 2, y});
    }
    left_out += sp_band_draw(&layout->groups, canvas, "group", top + SP_GAP);
    top += with_gap(layout->groups.height) + SP_GAP;
    sp_draw_lines_of_text(canvas,
                          (SpTextPlace){"category-title", (box.left + box.right) / 2, top,
                                        SP_AXIS_TITLE_SIZE, SP_ANCHOR_MIDDLE, 0},
                          layout->category_title);
    sp_note_crowding(drawing, left_out, layout->labels.shortened || layout->groups.shortened);
}

static void shade_summaries(SpDrawing *drawing, const SpPlot *plot)
{
    double half = plot->places.slot / 2;
    for (size_t i = 0; i < drawing->n_categories; i++) {
        double x = plot->places.centres[i];
        if (sp_chart_category(drawing->chart, i)->is_summary)
            sp_draw_shade(&drawing->canvas,
                          (SpBox){x - half, plot->box.top, x + half, plot->box.bottom});
    }
}

static void draw_level(SpDrawing *drawing, const SpPlot *plot, SpRuleStyle style, double value)
{
    double y = sp_scale_at(&plot->values, value);
    sp_draw_rule(&drawing->canvas, style, (SpBox){plot->box.left, y, plot->box.right, y});
}

static void draw_plot(SpDrawing *drawing, const SpPlot *plot)
{
    SpBox box = plot->box;
    shade_summaries(drawing, plot);
    if (drawing->kind == SP_CHART_BARS)
        sp_draw_bars(drawing, plot);
    else if (drawing->kind == SP_CHART_STACKED)
        sp_draw_stacks(drawing, plot);
    else
        sp_draw_lines(drawing, plot);

    sp_draw_rule(&drawing->canvas, SP_RULE_AXIS, (SpBox){box.left, box.top, box.left, box.bottom});
    draw_level(drawing, plot, SP_RULE_AXIS, plot->values.low);
    if (plot->values.low < 0 && plot->values.high >= 0)
        draw_level(drawing, plot, SP_RULE_AXIS, 0);
    if (plot->values.n_ticks && sp_scale_holds(plot->values.kind, drawing->chart->reference))
        draw_level(drawing, plot, SP_RULE_REFERENCE, drawing->chart->reference);
}

static double draw(SpDrawing *drawing, SpBox area)
{
    /* The ticks depend on the height that the labels leave, and the labels on the ticks' width. */
    Layout layout = {0};
    double axis_width = 0;
    for (int pass = 0; pass < LAYOUT_PASSES; pass++) {
        clear_layout(&layout);
        double needed = arrange(&layout, drawing, area, axis_width);
        if (needed <= axis_width)
            break;
        axis_width = needed;
    }
    for (size_t panel = 0; panel < sp_chart_panel_count(drawing->whole); panel++) {
        arrange_panel(&layout, drawing, area, panel);
        draw_value_axis(drawing, &layout, area);
        draw_plot(drawing, &layout.plot);
    }
    draw_category_axis(drawing, &layout);
    double bottom = layout.plot.box.bottom + layout.below;
    clear_layout(&layout);
    return bottom;
}

const SpChartBody sp_upright_body = {natural_width, draw};

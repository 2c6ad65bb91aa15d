/* The axes of charts whose values go up: bars, stacks, lines and dots. */
#include "stats/view/chart/upright.h"

#include "stats/view/chart/category_axis.h"
#include "stats/view/chart/contents.h"
#include "stats/view/chart/fit.h"

#define NATURAL_HEIGHT 230.0
#define NATURAL_PANEL_HEIGHT 160.0 /* of one among several */
#define PANEL_GAP 18.0
#define NATURAL_LINES_WIDTH 520.0
#define NATURAL_TIMELINE_WIDTH 760.0
#define LEAST_HEIGHT 20.0
#define AXIS_WIDTH 60.0   /* a guess, for choosing a width */
#define MOST_HEADROOM 0.4 /* of a panel */
#define TITLE_SHARE 0.15  /* of the width */
#define TICK_PITCH 34.0
#define LAYOUT_PASSES 4

typedef struct {
    SpPlot plot; /* of one panel; the last, while the labels are drawn */
    SpCategoryAxis axis;
    GPtrArray *value_title;
    double panel_height;
} Layout;

static void clear_layout(Layout *layout)
{
    sp_places_clear(&layout->plot.places);
    sp_category_axis_clear(&layout->axis);
    g_clear_pointer(&layout->value_title, g_ptr_array_unref);
}

static double natural_width(const SpDrawing *drawing)
{
    if (drawing->kind == SP_CHART_STACKED && sp_chart_has_numeric_x(drawing->chart))
        return NATURAL_TIMELINE_WIDTH;
    if (drawing->kind != SP_CHART_BARS && drawing->kind != SP_CHART_STACKED)
        return NATURAL_LINES_WIDTH;
    double bars = drawing->kind == SP_CHART_BARS ? (double)drawing->n_series : 1;
    double least_bar = drawing->style->value_labels ? SP_VALUE_SIZE * SP_LEADING / SP_BAR_FILL : 0;
    double tight = fmax(4 + 6 * bars, least_bar * bars);
    return AXIS_WIDTH + sp_natural_slots_width(drawing, 18 + 14 * bars, tight);
}

static double panel_top(const Layout *layout, SpBox area, size_t panel)
{
    return area.top + (double)panel * (layout->panel_height + PANEL_GAP);
}

static bool has_whole_values(const SpDrawing *drawing)
{
    return drawing->kind == SP_CHART_HISTOGRAM && !drawing->chart->labels.unit;
}

/* Turns to a panel, and returns the width that its value axis needs. */
static double arrange_panel(Layout *layout, SpDrawing *drawing, SpBox area, size_t panel)
{
    sp_turn_to_panel(drawing, panel);
    SpPlot *plot = &layout->plot;
    double height = layout->panel_height;
    plot->box.top = panel_top(layout, area, panel) + SP_GAP;
    plot->box.bottom = plot->box.top + height;
    plot->headroom = fmin(sp_arrange_value_labels(drawing, plot), MOST_HEADROOM * height);
    plot->box.top += plot->headroom;
    plot->values =
        sp_scale_within(drawing->scale_kind, drawing->extent, drawing->style->value_range,
                        sp_box_height(plot->box) / TICK_PITCH, has_whole_values(drawing));
    plot->values.from = plot->box.bottom;
    plot->values.to = plot->box.top;

    /* The title may reach down beside the labels, unless they slant into its way. */
    bool reaches_down =
        panel + 1 == sp_chart_panel_count(drawing->whole) && layout->axis.labels.angle != SP_SLANT;
    g_clear_pointer(&layout->value_title, g_ptr_array_unref);
    layout->value_title = sp_axis_title_lines(
        drawing->value_title, height + SP_GAP + (reaches_down ? layout->axis.height : 0),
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
    layout->axis = sp_category_axis_new(drawing, &plot->places, plot->box, area);

    size_t count = sp_chart_panel_count(drawing->whole);
    double room = area.bottom - layout->axis.height - plot->box.top;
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
        sp_draw_rule(canvas, SP_RULE_GRID, (SpBox){box.left - SP_TICK_LENGTH, y, box.right, y});
        if (y > free_below)
            continue;
        sp_draw_text(canvas,
                     (SpTextPlace){"tick", box.left - SP_GAP, y, SP_LABEL_SIZE, SP_ANCHOR_END, 0},
                     scale->ticks[i].label);
        free_below = y - SP_LABEL_SIZE * SP_LEADING;
    }
    double half_length = sp_widest_label(layout->value_title, SP_AXIS_TITLE_SIZE) / 2;
    double top = box.top - layout->plot.headroom;
    double y = fmax((top + box.bottom) / 2, top - SP_GAP + half_length);
    for (guint i = 0; i < layout->value_title->len; i++) {
        double x = area.left + (i + 0.5) * SP_AXIS_TITLE_SIZE * SP_LEADING;
        sp_draw_text(canvas,
                     (SpTextPlace){"value-title", x, y, SP_AXIS_TITLE_SIZE, SP_ANCHOR_MIDDLE, 90},
                     layout->value_title->pdata[i]);
    }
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

static void draw_plot(SpDrawing *drawing, SpPlot *plot)
{
    SpBox box = plot->box;
    g_auto(SpTags) tags = sp_tags_new(drawing);
    plot->tags = &tags;
    shade_summaries(drawing, plot);
    if (drawing->kind == SP_CHART_BARS && !plot->places.is_numeric)
        sp_draw_bars(drawing, plot);
    else if (drawing->kind == SP_CHART_STACKED)
        sp_draw_stacks(drawing, plot);
    else if (drawing->kind == SP_CHART_HISTOGRAM || drawing->kind == SP_CHART_BARS)
        sp_draw_bins(drawing, plot);
    else if (drawing->kind == SP_CHART_SCATTER)
        sp_draw_dots(drawing, plot);
    else
        sp_draw_lines(drawing, plot);

    sp_draw_rule(&drawing->canvas, SP_RULE_AXIS, (SpBox){box.left, box.top, box.left, box.bottom});
    draw_level(drawing, plot, SP_RULE_AXIS, plot->values.low);
    if (plot->values.low < 0 && plot->values.high >= 0)
        draw_level(drawing, plot, SP_RULE_AXIS, 0);
    if (sp_shows_reference(drawing, &plot->values))
        draw_level(drawing, plot, SP_RULE_REFERENCE, drawing->chart->reference);
    box.top -= plot->headroom + SP_GAP;
    sp_tags_draw(&tags, drawing, box);
    plot->tags = NULL;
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
    sp_category_axis_draw(&layout.axis, drawing, layout.plot.box);
    double bottom = layout.plot.box.bottom + layout.axis.height;
    clear_layout(&layout);
    return bottom;
}

const SpChartBody sp_upright_body = {natural_width, draw};

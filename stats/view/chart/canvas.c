#include "stats/view/chart/canvas.h"

#include <math.h>

#include "util/escape.h"

#define MIDDLE_TO_BASELINE 0.35 /* of the size; rsvg-convert ignores dominant-baseline */
#define OUTLINED_FROM 4.0       /* an outline would swamp a thinner bar */
#define LIGHTENED_FROM 2.0      /* a shorter error bar reads as part of the outline */
#define HIDDEN_RADIUS 5.0

/* Ends the open tag of `element`, with the hover text inside if there is any. */
static void close_element(SpCanvas *canvas, const char *element, const char *content)
{
    GString *svg = canvas->svg;
    if (!content && canvas->hover->len == 0) {
        g_string_append(svg, "/>\n");
        return;
    }
    g_string_append_c(svg, '>');
    if (content)
        sp_escape_xml(svg, content);
    if (canvas->hover->len) {
        g_string_append(svg, "<title>");
        sp_escape_xml(svg, canvas->hover->str);
        g_string_append(svg, "</title>");
        g_string_truncate(canvas->hover, 0);
    }
    g_string_append_printf(svg, "</%s>\n", element);
}

SpColour sp_fill_of(const SpCanvas *canvas, size_t series)
{
    const SpChartColours *own = canvas->colours;
    return own->count ? own->items[series % own->count] : sp_series_colour(series);
}

SpColour sp_stroke_of(const SpCanvas *canvas, size_t series)
{
    return canvas->colours->count ? sp_fill_of(canvas, series) : sp_line_colour(series);
}

static void open_text(SpCanvas *canvas, SpTextPlace place)
{
    static const char *const anchors[] = {
        [SP_ANCHOR_START] = "start",
        [SP_ANCHOR_MIDDLE] = "middle",
        [SP_ANCHOR_END] = "end",
    };
    g_string_append_printf(
        canvas->svg, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%g\" text-anchor=\"%s\"",
        place.role, place.x, place.y + MIDDLE_TO_BASELINE * place.size, place.size,
        anchors[place.anchor]);
    if (place.angle)
        g_string_append_printf(canvas->svg, " transform=\"rotate(%d %.1f %.1f)\"", -place.angle,
                               place.x, place.y);
}

void sp_draw_text(SpCanvas *canvas, SpTextPlace place, const char *text)
{
    open_text(canvas, place);
    close_element(canvas, "text", text);
}

void sp_draw_text_on(SpCanvas *canvas, SpTextPlace place, const char *text, SpColour fill)
{
    open_text(canvas, place);
    g_string_append_printf(canvas->svg, " fill=\"#%06x\" pointer-events=\"none\"", sp_ink_on(fill));
    close_element(canvas, "text", text);
}

void sp_draw_lines_of_text(SpCanvas *canvas, SpTextPlace place, const GPtrArray *lines)
{
    double top = place.y;
    for (guint i = 0; i < lines->len; i++) {
        place.y = top + (i + 0.5) * place.size * SP_LEADING;
        sp_draw_text(canvas, place, lines->pdata[i]);
    }
}

void sp_draw_rule(SpCanvas *canvas, SpRuleStyle style, SpBox ends)
{
    static const char *const styles[] = {
        [SP_RULE_GRID] = "class=\"grid\" stroke-opacity=\"0.14\"",
        [SP_RULE_AXIS] = "class=\"axis\" stroke-width=\"0.8\"",
        [SP_RULE_REFERENCE] = "class=\"reference\" stroke-dasharray=\"5 3\"",
        [SP_RULE_DIVIDER] = "class=\"divider\" stroke-opacity=\"0.5\" stroke-width=\"0.8\"",
        [SP_RULE_FRONT] = "class=\"front\" stroke-opacity=\"0.6\" stroke-width=\"1.2\"",
    };
    g_string_append_printf(canvas->svg,
                           "<line %s x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\" "
                           "stroke=\"currentColor\" pointer-events=\"none\"/>\n",
                           styles[style], ends.left, ends.top, ends.right, ends.bottom);
}

static void open_rect(SpCanvas *canvas, const char *role, SpBox box)
{
    g_string_append_printf(
        canvas->svg, "<rect class=\"%s\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"",
        role, fmin(box.left, box.right), fmin(box.top, box.bottom), fabs(sp_box_width(box)),
        fabs(sp_box_height(box)));
}

/* Series past the palette's first round differ by hatching too, which outlives a grey print. */
static size_t round_of(const SpCanvas *canvas, size_t series)
{
    return series / (canvas->colours->count ? canvas->colours->count : SP_GREY_SAFE_COLOURS);
}

static void hatch_bar(SpCanvas *canvas, size_t series, SpBox box)
{
    static const char *const strokes[] = {
        "M-1 1l2-2M0 6l6-6M5 7l2-2",
        "M-1 5l2 2M0 0l6 6M5-1l2 2",
        "M0 3h6M3 0v6",
        "M2 3h2",
    };
    SpColour ink = sp_ink_on(sp_fill_of(canvas, series));
    size_t shape = (round_of(canvas, series) - 1) % G_N_ELEMENTS(strokes);
    unsigned hatch = 2 * (unsigned)shape + (ink != 0);
    if (!(canvas->hatches & 1U << hatch))
        g_string_append_printf(canvas->svg,
                               "<defs><pattern id=\"%s-hatch%u\" width=\"6\" height=\"6\" "
                               "patternUnits=\"userSpaceOnUse\"><path d=\"%s\" stroke=\"#%06x\" "
                               "stroke-opacity=\"0.7\" fill=\"none\"/></pattern></defs>\n",
                               canvas->id, hatch, strokes[shape], ink);
    canvas->hatches |= 1U << hatch;
    open_rect(canvas, "hatch", box);
    g_string_append_printf(canvas->svg, " fill=\"url(#%s-hatch%u)\" pointer-events=\"none\"/>\n",
                           canvas->id, hatch);
}

void sp_clear_hatching(SpCanvas *canvas, size_t series, SpTextPlace place, double width)
{
    if (round_of(canvas, series) == 0)
        return;
    SpBox box = {.left = place.x - width / 2,
                 .right = place.x + width / 2,
                 .top = place.y - place.size / 2,
                 .bottom = place.y + place.size / 2};
    open_rect(canvas, "backing", box);
    g_string_append_printf(canvas->svg, " fill=\"#%06x\" pointer-events=\"none\"/>\n",
                           sp_fill_of(canvas, series));
}

void sp_draw_bar(SpCanvas *canvas, const char *role, size_t series, SpBox box)
{
    bool outlined = !canvas->is_seamless &&
                    fmin(fabs(sp_box_width(box)), fabs(sp_box_height(box))) >= OUTLINED_FROM;
    open_rect(canvas, role, box);
    g_string_append_printf(canvas->svg, " fill=\"#%06x\"", sp_fill_of(canvas, series));
    if (outlined)
        g_string_append(canvas->svg, " stroke=\"currentColor\" stroke-width=\"0.4\"");
    else if (canvas->is_seamless)
        g_string_append(canvas->svg, " shape-rendering=\"crispEdges\"");
    close_element(canvas, "rect", NULL);
    if (round_of(canvas, series) > 0)
        hatch_bar(canvas, series, box);
}

void sp_draw_cell(SpCanvas *canvas, const char *role, SpColour fill, SpBox box)
{
    open_rect(canvas, role, box);
    g_string_append_printf(canvas->svg, " fill=\"#%06x\" shape-rendering=\"crispEdges\"", fill);
    close_element(canvas, "rect", NULL);
}

void sp_draw_break(SpCanvas *canvas, SpBox ends)
{
    static const char *const strokes[] = {
        "class=\"clipped\" stroke=\"currentColor\" stroke-width=\"3.6\"",
        "class=\"clipped-gap\" stroke=\"#ffffff\" stroke-width=\"2.4\" stroke-linecap=\"square\"",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(strokes); i++)
        g_string_append_printf(canvas->svg,
                               "<line %s x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\" "
                               "pointer-events=\"none\"/>\n",
                               strokes[i], ends.left, ends.top, ends.right, ends.bottom);
}

void sp_begin_clip(SpCanvas *canvas, SpBox box)
{
    g_string_append_printf(canvas->svg, "<clipPath id=\"%s-clip%u\">", canvas->id,
                           ++canvas->n_clips);
    open_rect(canvas, "clip", box);
    g_string_append_printf(canvas->svg, "/></clipPath>\n<g clip-path=\"url(#%s-clip%u)\">\n",
                           canvas->id, canvas->n_clips);
}

void sp_end_clip(SpCanvas *canvas)
{
    g_string_append(canvas->svg, "</g>\n");
}

void sp_draw_shade(SpCanvas *canvas, SpBox box)
{
    open_rect(canvas, "shade", box);
    g_string_append(canvas->svg, " fill-opacity=\"0.06\"/>\n");
}

void sp_path_add(GString *path, bool joined, double x, double y)
{
    g_string_append_printf(path, "%c%.2f %.2f", joined ? 'L' : 'M', x, y);
}

void sp_draw_whisker(SpCanvas *canvas, SpWhisker whisker)
{
    SpBox ends = whisker.ends;
    GString *svg = canvas->svg;
    bool upright = ends.top != ends.bottom;
    if (!upright && ends.left == ends.right)
        return;
    double across = upright ? whisker.cap : 0;
    double down = upright ? 0 : whisker.cap;
    g_string_append(svg, "<path class=\"interval\" d=\"");
    sp_path_add(svg, false, ends.left, ends.top);
    sp_path_add(svg, true, ends.right, ends.bottom);
    sp_path_add(svg, false, ends.left - across, ends.top - down);
    sp_path_add(svg, true, ends.left + across, ends.top + down);
    sp_path_add(svg, false, ends.right - across, ends.bottom - down);
    sp_path_add(svg, true, ends.right + across, ends.bottom + down);
    if (whisker.colour)
        g_string_append_printf(svg, "\" stroke=\"#%06x\"", whisker.colour);
    else
        g_string_append(svg, "\" stroke=\"currentColor\"");
    g_string_append_printf(svg, "%s pointer-events=\"none\"/>\n",
                           whisker.faint ? " stroke-opacity=\"0.45\"" : "");
}

void sp_lighten_whisker(SpCanvas *canvas, SpWhisker whisker, size_t series, SpBox bar)
{
    SpBox ends = whisker.ends;
    double inner = bar.top < bar.bottom ? ends.bottom : ends.top;
    double end = CLAMP(inner, fmin(bar.top, bar.bottom), fmax(bar.top, bar.bottom));
    if (sp_ink_on(sp_fill_of(canvas, series)) == 0 || fabs(end - bar.top) < LIGHTENED_FROM)
        return;
    GString *svg = canvas->svg;
    g_string_append(svg, "<path class=\"interval-on-bar\" d=\"");
    sp_path_add(svg, false, ends.left, bar.top);
    sp_path_add(svg, true, ends.left, end);
    if (end == inner) {
        sp_path_add(svg, false, ends.left - whisker.cap, end);
        sp_path_add(svg, true, ends.left + whisker.cap, end);
    }
    g_string_append(svg, "\" stroke=\"#ffffff\" stroke-width=\"1.2\" pointer-events=\"none\"/>\n");
}

/* Outlines around the origin, of radius 1. */
#define CIRCLE "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z"

static const char *mark_shape(SpMark mark)
{
    static const char *const shapes[] = {
        CIRCLE,
        "M-.9-.9h1.8v1.8h-1.8z",
        "M0-1.2L1.15.9h-2.3z",
        "M0-1.25L1.25 0 0 1.25-1.25 0z",
        "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z",
    };
    switch (mark.kind) {
    case SP_MARK_POINT:
    case SP_MARK_NOISE:
        return shapes[mark.series % G_N_ELEMENTS(shapes)];
    case SP_MARK_MISSING:
        return "M-1-1L1 1M-1 1L1-1";
    case SP_MARK_OFF_SCALE:
        return "M0 1L1.1-1h-2.2z";
    case SP_MARK_ABOVE:
        return "M0-1.3L1.2 1 0 .4-1.2 1z";
    case SP_MARK_BELOW:
        return "M0 1.3L1.2-1 0-.4-1.2-1z";
    case SP_MARK_LEFT:
        return "M-1.3 0L1 1.2.4 0 1-1.2z";
    case SP_MARK_RIGHT:
        return "M1.3 0L-1 1.2-.4 0-1-1.2z";
    default:
        return CIRCLE;
    }
}

void sp_draw_mark(SpCanvas *canvas, SpMark mark)
{
    static const char *const roles[] = {
        [SP_MARK_POINT] = "point",         [SP_MARK_NOISE] = "noise",
        [SP_MARK_HIDDEN] = "point",        [SP_MARK_MISSING] = "missing",
        [SP_MARK_OFF_SCALE] = "off-scale", [SP_MARK_ZERO] = "zero",
        [SP_MARK_ABOVE] = "clipped",       [SP_MARK_BELOW] = "clipped",
        [SP_MARK_LEFT] = "clipped",        [SP_MARK_RIGHT] = "clipped",
    };
    GString *svg = canvas->svg;
    double radius = mark.kind == SP_MARK_HIDDEN ? HIDDEN_RADIUS : mark.radius;
    SpColour colour = sp_stroke_of(canvas, mark.series);
    g_string_append_printf(svg,
                           "<path class=\"%s\" transform=\"translate(%.2f %.2f) scale(%.2f)\" "
                           "d=\"%s\" ",
                           roles[mark.kind], mark.x, mark.y, radius, mark_shape(mark));
    bool is_filled = mark.kind == SP_MARK_POINT || mark.kind >= SP_MARK_ABOVE;
    if (is_filled)
        g_string_append_printf(svg, "fill=\"#%06x\"", colour);
    else
        g_string_append(svg, "fill-opacity=\"0\""); /* unlike no fill, this can be hovered over */
    if (mark.kind == SP_MARK_NOISE)
        g_string_append_printf(svg, " stroke=\"#%06x\" stroke-width=\"0.35\"", colour);
    else if (!is_filled && mark.kind != SP_MARK_HIDDEN)
        g_string_append(svg, " stroke=\"currentColor\" stroke-width=\"0.35\"");
    close_element(canvas, "path", NULL);
}

void sp_draw_curve(SpCanvas *canvas, const char *role, size_t series, const GString *path,
                   bool dense)
{
    static const char *const dashes[] = {"none", "7 4", "1 3.5", "8 4 1 4"};
    g_string_append_printf(canvas->svg,
                           "<path class=\"%s\" d=\"%s\" fill=\"none\" stroke=\"#%06x\" "
                           "stroke-width=\"%g\" stroke-dasharray=\"%s\" stroke-linejoin=\"round\" "
                           "stroke-linecap=\"round\"",
                           role, path->str, sp_stroke_of(canvas, series), dense ? 1.2 : 1.7,
                           dashes[series % G_N_ELEMENTS(dashes)]);
    close_element(canvas, "path", NULL);
}

/* Writes a flame graph as a file. The SVG is a finished picture; where scripts run, the viewer of
 * assets/flame.js takes its place. */
#include <math.h>

#include "stats/view/flame/flame_data.h"
#include "stats/view/page/html.h"
#include "stats/view/svg_file.h"
#include "util/embedded.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/text.h"

/* In pixels. */
#define PICTURE_WIDTH 1200.0
#define MARGIN 12.0
#define INNER_WIDTH (PICTURE_WIDTH - 2 * MARGIN)
#define ROW_HEIGHT 18.0
#define FONT_SIZE 11.0
#define TITLE_SIZE 16.0
#define BASELINE 12.5
#define PADDING 3.0
#define SWATCH 11.0
#define NARROWEST_DRAWN 0.25

/* Of a monospaced character, as a part of the font's size. */
#define CHARACTER_WIDTH 0.61

#define MUTED 0x555555
#define PNG_ZOOM 2
#define FEWEST_CHARACTERS 3
#define LONGEST_LEGEND_LABEL 40

typedef struct {
    const SpFlame *flame;
    GString *svg;
    double y; /* the top of what comes next */
} Picture;

static double text_width(const char *text, double size)
{
    return (double)sp_text_width(text) * size * CHARACTER_WIDTH;
}

/* Shortens the text to `room`, or leaves it out if there is too little. */
static void add_text(Picture *picture, const char *text, double x, double y, double room,
                     double size, SpColour ink)
{
    for (size_t most = (size_t)fmax(room / (size * CHARACTER_WIDTH), 0); most >= FEWEST_CHARACTERS;
         most--) {
        g_autofree char *shortened = sp_text_shorten(text, most);
        if (text_width(shortened, size) > room)
            continue;
        g_string_append_printf(picture->svg,
                               "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%g\" fill=\"#%06x\">", x,
                               y + BASELINE, size, ink);
        sp_escape_xml(picture->svg, shortened);
        g_string_append(picture->svg, "</text>");
        return;
    }
}

static void add_line(Picture *picture, const char *text, double size, SpColour ink)
{
    add_text(picture, text, MARGIN, picture->y, INNER_WIDTH, size, ink);
    g_string_append_c(picture->svg, '\n');
    picture->y += size + 2 * PADDING;
}

static void add_box(Picture *picture, double x, double y, double width, double height,
                    SpColour fill)
{
    g_string_append_printf(
        picture->svg, "<rect x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" height=\"%g\" fill=\"#%06x\"/>",
        x, y, width, height, fill);
}

static void add_legend(Picture *picture)
{
    const SpFlame *flame = picture->flame;
    g_autofree bool *used = g_new0(bool, flame->shades->len);
    for (guint i = 0; i < flame->n_frames; i++)
        used[sp_flame_frame(flame, i)->shade] = true;

    double x = MARGIN;
    for (guint i = 0; i < flame->shades->len; i++) {
        const SpFlameShade *shade = sp_flame_shade(flame, i);
        if (!used[i] || !*shade->label)
            continue;
        g_autofree char *label = sp_text_shorten(shade->label, LONGEST_LEGEND_LABEL);
        double width = SWATCH + PADDING + text_width(label, FONT_SIZE);
        if (x + width > PICTURE_WIDTH - MARGIN) {
            x = MARGIN;
            picture->y += ROW_HEIGHT;
        }
        add_box(picture, x, picture->y + PADDING, SWATCH, SWATCH, shade->fill);
        add_text(picture, label, x + SWATCH + PADDING, picture->y, INNER_WIDTH, FONT_SIZE, 0);
        x += width + MARGIN;
    }
    picture->y += (x > MARGIN ? ROW_HEIGHT : 0) + 2 * PADDING;
}

static void add_tooltip(Picture *picture, const SpFlameFrame *frame)
{
    const SpFlame *flame = picture->flame;
    SpFlameBase base = sp_flame_base(flame, frame);
    char number[SP_NUMBER_SIZE];
    g_autoptr(GString) text = g_string_new(sp_strings_text(flame->names, frame->name));
    g_string_append(text, ": ");
    if (!sp_value_is_absent(base.total))
        g_string_append_printf(text, "from %s to ", sp_value_format(number, base.total));
    g_string_append_printf(text, "%s %s", sp_value_format(number, frame->total), flame->unit);

    if (!sp_value_is_absent(base.self)) {
        g_string_append_printf(text, "; self from %s", sp_value_format(number, base.self));
        g_string_append_printf(text, " to %s", sp_value_format(number, frame->self));
    }
    double whole = sp_value_to_double(sp_flame_frame(flame, 0)->total);
    if (sp_value_is_absent(base.total) && whole != 0)
        g_string_append_printf(text, " (%.2f%%)", 100 * sp_value_to_double(frame->total) / whole);
    g_string_append(picture->svg, "<title>");
    sp_escape_xml(picture->svg, text->str);
    g_string_append(picture->svg, "</title>");
}

static void add_frames(Picture *picture)
{
    const SpFlame *flame = picture->flame;
    double whole = sp_flame_frame(flame, 0)->width;
    double next_x[SP_FLAME_DRAWN_DEPTH + 2] = {MARGIN}; /* by depth */
    double top = picture->y;
    bool is_cut = false;
    for (guint i = 0; i < flame->n_frames; i++) {
        const SpFlameFrame *frame = sp_flame_frame(flame, i);
        if (frame->depth > SP_FLAME_DRAWN_DEPTH) {
            is_cut = true;
            continue;
        }
        double width = whole > 0 ? INNER_WIDTH * frame->width / whole : INNER_WIDTH;
        double x = next_x[frame->depth + 1] = next_x[frame->depth];
        next_x[frame->depth] += width;
        if (width < NARROWEST_DRAWN)
            continue;

        double y = top + frame->depth * ROW_HEIGHT;
        double gap = fmin(width / 4, 1);
        SpColour fill = sp_flame_shade(flame, frame->shade)->fill;
        g_string_append(picture->svg, "<g class=\"frame\">");
        add_tooltip(picture, frame);
        add_box(picture, x, y, width - gap, ROW_HEIGHT - 1, fill);
        add_text(picture, sp_strings_text(flame->names, frame->name), x + PADDING, y,
                 width - 2 * PADDING, FONT_SIZE, sp_ink_on(fill));
        g_string_append(picture->svg, "</g>\n");
        picture->y = fmax(picture->y, y + ROW_HEIGHT);
    }
    if (is_cut)
        add_line(picture, "Deeper frames show on zooming in, in a browser.", FONT_SIZE, MUTED);
}

static void add_element(GString *svg, const char *name, const char *attributes, const char *text)
{
    g_string_append_printf(svg, "<%s%s>", name, attributes);
    sp_escape_xml(svg, text);
    g_string_append_printf(svg, "</%s>\n", name);
}

static void add_viewer(GString *svg, SpFlame *flame)
{
    g_autoptr(GString) json = sp_flames_to_json(&flame, 1, SIZE_MAX);
    add_element(svg, "script", " id=\"flame-data\" type=\"application/json\"", json->str);
    add_element(svg, "style", "", sp_embedded_text(SP_ASSETS "theme.css"));
    add_element(svg, "style", "", sp_embedded_text(SP_ASSETS "flame.css"));
    add_element(svg, "script", "", sp_embedded_text(SP_ASSETS "dom.js"));
    add_element(svg, "script", "", sp_embedded_text(SP_ASSETS "flame.js"));
}

static GString *draw(SpFlame *flame, bool with_viewer)
{
    g_autoptr(GString) body = g_string_new(NULL);
    Picture picture = {flame, body, MARGIN};
    add_line(&picture, flame->title, TITLE_SIZE, 0);
    if (*flame->scope)
        add_line(&picture, flame->scope, FONT_SIZE, 0);
    add_line(&picture, flame->summary, FONT_SIZE, MUTED);
    g_autofree char *omissions = sp_flame_omissions(flame, SIZE_MAX);
    if (*omissions)
        add_line(&picture, omissions, FONT_SIZE, MUTED);
    add_legend(&picture);
    add_frames(&picture);

    double height = picture.y + MARGIN;
    GString *svg = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(svg,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%g\" height=\"%g\" "
                           "viewBox=\"0 0 %g %g\">\n",
                           PICTURE_WIDTH, height, PICTURE_WIDTH, height);
    add_element(svg, "title", "", flame->title);
    g_string_append_printf(svg,
                           "<g id=\"flame-picture\" font-family=\"DejaVu Sans Mono, Menlo, "
                           "Consolas, monospace\">\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n%s</g>\n",
                           body->str);
    if (with_viewer)
        add_viewer(svg, flame);
    g_string_append(svg, "</svg>\n");
    return svg;
}

bool sp_flame_check_path(const char *path, GError **error)
{
    static const char *const extensions[] = {"svg", "html", "png", "pdf"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (sp_has_extension(path, extensions[i]))
            return true;
    }
    if (g_str_equal(path, "-") || g_str_has_prefix(path, "/dev/"))
        return true;
    return sp_fail_at(error, path, 0, "a flame graph's name must end in .svg, .html, .png or .pdf");
}

bool sp_flame_save(SpFlame *flame, const char *path, GError **error)
{
    if (sp_has_extension(path, "html")) {
        g_autoptr(SpPage) page = sp_page_new(flame->title, NULL);
        sp_page_add_flame(page, flame);
        return sp_page_save(page, path, error);
    }
    bool is_still = sp_has_extension(path, "png") || sp_has_extension(path, "pdf");
    g_autoptr(GString) svg = draw(flame, !is_still);
    return sp_svg_save(svg, path, PNG_ZOOM, error);
}

/* The whole picture: its size, and the title, legends and small print around a chart's body. */
#include "stats/view/chart/contents.h"
#include "stats/view/chart/fit.h"
#include "util/escape.h"

#define LEAST_NATURAL_WIDTH 340.0
#define MOST_NATURAL_WIDTH 2400.0
#define MOST_WIDTH_FOR_TEXT 640.0 /* a long title or legend widens a chart up to here */
#define TITLE_LINES 2
#define NOTE_LINES 3
#define MOST_BESIDE 17    /* entries in a legend beside a stack */
#define BESIDE_SHARE 0.35 /* of the width */
#define ABOVE_SHARE 0.4   /* of the height */
#define MOST_CLEAR_SERIES 24
#define NATURAL_BESIDE 260.0
#define LEAST_BODY_HEIGHT 110.0

/* In a picture smaller than this, such as one column of a paper, text and marks shrink too. */
#define ROOMY_WIDTH 420.0
#define ROOMY_HEIGHT 300.0
#define LEAST_ZOOM 0.8

typedef struct {
    double zoom; /* the picture's pixels for each of the drawing's */
    double width;
    double height; /* like `width`, 0 until it is known */
    SpBox area;    /* what is left for the body */
    GPtrArray *title;
    GPtrArray *note;
    SpLegend series;
    SpLegend marks;
    bool legend_is_beside;
} Page;

static const SpChartBody *body_of(const SpDrawing *drawing)
{
    if (drawing->kind == SP_CHART_HEATMAP)
        return &sp_heatmap_body;
    bool goes_across = drawing->kind == SP_CHART_ROWS || drawing->kind == SP_CHART_CHANGES;
    return goes_across ? &sp_rows_body : &sp_upright_body;
}

static const char *title_of(const SpDrawing *drawing)
{
    const char *title =
        drawing->style->title ? drawing->style->title : drawing->whole->labels.title;
    return title ? title : "";
}

/* Beside a stack, a legend can list the parts in the order in which they lie. */
static void choose_legend(Page *page, const SpDrawing *drawing)
{
    SpLegendPlace place = drawing->style->legend;
    bool is_stack = drawing->kind == SP_CHART_STACKED;
    if (place == SP_LEGEND_RIGHT || (place == SP_LEGEND_AUTO && is_stack)) {
        SpLegend *legend = &page->series;
        *legend = sp_series_legend(drawing, is_stack);
        double most_width = page->width > 0 ? BESIDE_SHARE * page->width : NATURAL_BESIDE;
        sp_legend_arrange(legend, INFINITY, INFINITY, 1);
        bool fits = legend->shown <= MOST_BESIDE && legend->width <= most_width &&
                    legend->height <= sp_box_height(page->area);
        sp_legend_arrange(legend, most_width, sp_box_height(page->area), 1);
        page->legend_is_beside = legend->shown > 0 && (fits || place == SP_LEGEND_RIGHT);
        if (page->legend_is_beside)
            return;
        sp_legend_clear(&page->series);
    }
    page->series = sp_series_legend(drawing, false);
    sp_legend_arrange(&page->series, MOST_WIDTH_FOR_TEXT, INFINITY, G_MAXUINT);
}

static double natural_width(const Page *page, const SpDrawing *drawing)
{
    double width = fmax(body_of(drawing)->natural_width(drawing), LEAST_NATURAL_WIDTH);
    if (page->legend_is_beside)
        width += page->series.width + 2 * SP_GAP;
    double text = fmax(sp_label_width(title_of(drawing), SP_TITLE_SIZE), page->series.width);
    width = fmax(width, fmin(text, MOST_WIDTH_FOR_TEXT));
    return ceil(fmin(width + 2 * SP_CHART_MARGIN, MOST_NATURAL_WIDTH));
}

/* The height that the body can do without. */
static double spare_height(const Page *page)
{
    return sp_box_height(page->area) - LEAST_BODY_HEIGHT;
}

/* As many lines of `text` as there is room for. */
static GPtrArray *fit_paragraph(const Page *page, const char *text, double size, guint most)
{
    double lines = fmin(fmax(spare_height(page) / (size * SP_LEADING), 1), most);
    return sp_paragraph(text, size, sp_box_width(page->area), (guint)lines);
}

static void draw_header(Page *page, SpDrawing *drawing)
{
    SpBox *area = &page->area;
    SpLegend *legend = &page->series;
    sp_draw_lines_of_text(&drawing->canvas,
                          (SpTextPlace){"title", page->width / 2, SP_CHART_MARGIN, SP_TITLE_SIZE,
                                        SP_ANCHOR_MIDDLE, 0},
                          page->title);
    if (page->legend_is_beside) {
        sp_legend_draw(legend, &drawing->canvas, area->right - legend->width, area->top);
        area->right -= legend->width + 2 * SP_GAP;
    } else if (legend->entries->len) {
        double room = fmin(spare_height(page), ABOVE_SHARE * sp_box_height(*area));
        sp_legend_arrange(legend, sp_box_width(*area), room, G_MAXUINT);
        sp_legend_draw(legend, &drawing->canvas, (page->width - legend->width) / 2, area->top);
        area->top += legend->height + SP_GAP / 2;
    }
    sp_note_crowding(drawing, legend->entries->len - legend->shown, false);
}

static double footer_height(const Page *page)
{
    double height = page->marks.height + sp_paragraph_height(page->note, SP_NOTE_SIZE);
    return height > 0 ? height + SP_GAP / 2 : 0;
}

static void draw_footer(const Page *page, SpDrawing *drawing, double top)
{
    top += SP_GAP / 2;
    sp_legend_draw(&page->marks, &drawing->canvas, SP_CHART_MARGIN, top);
    SpTextPlace place = {"note",       SP_CHART_MARGIN, top + page->marks.height,
                         SP_NOTE_SIZE, SP_ANCHOR_START, 0};
    sp_draw_lines_of_text(&drawing->canvas, place, page->note);
}

static void choose_size(Page *page, const SpDrawing *drawing)
{
    const SpChartStyle *style = drawing->style;
    double across = style->width > 0 ? style->width / ROOMY_WIDTH : 1;
    double down = style->height > 0 ? style->height / ROOMY_HEIGHT : 1;
    page->zoom = style->font_size > 0 ? style->font_size / SP_LABEL_SIZE
                                      : CLAMP(fmin(across, down), LEAST_ZOOM, 1);
    page->width = style->width / page->zoom;
    page->height = style->height / page->zoom;
    page->area = (SpBox){SP_CHART_MARGIN, SP_CHART_MARGIN, 0,
                         page->height > 0 ? page->height - SP_CHART_MARGIN : INFINITY};
    if (page->width == 0) {
        choose_legend(page, drawing);
        page->width = natural_width(page, drawing);
        sp_legend_clear(&page->series);
    }
    page->area.right = page->width - SP_CHART_MARGIN;
}

static void draw_page(Page *page, SpDrawing *drawing)
{
    choose_size(page, drawing);
    page->title = fit_paragraph(page, title_of(drawing), SP_TITLE_SIZE, TITLE_LINES);
    if (page->title->len)
        page->area.top += sp_paragraph_height(page->title, SP_TITLE_SIZE) + SP_GAP;
    page->marks = sp_marks_legend(drawing);
    sp_legend_arrange(&page->marks, sp_box_width(page->area), INFINITY, G_MAXUINT);
    page->note = fit_paragraph(page, drawing->whole->labels.note, SP_NOTE_SIZE, NOTE_LINES);
    page->area.bottom -= footer_height(page);

    choose_legend(page, drawing);
    draw_header(page, drawing);
    double bottom = body_of(drawing)->draw(drawing, page->area);
    if (page->legend_is_beside)
        bottom = fmax(bottom, page->area.top + page->series.height);
    draw_footer(page, drawing, bottom);
    bottom += footer_height(page);
    if (bottom <= page->height)
        return;
    if (page->height > 0)
        sp_notes_add(drawing->notes, SP_NOTE_WARNING, NULL, 0,
                     "the chart doesn't fit in that --size, so it was made taller");
    page->height = ceil(bottom + SP_CHART_MARGIN);
}

static GString *open_svg(const Page *page, const SpDrawing *drawing)
{
    bool embedded = drawing->style->embed_id != NULL;
    GString *svg = g_string_new(embedded ? "" : "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(svg,
                           "<svg %s class=\"chart\" width=\"%g\" height=\"%g\" "
                           "viewBox=\"0 0 %g %g\" font-family=\"Helvetica, Arial, sans-serif\" "
                           "text-rendering=\"geometricPrecision\" fill=\"currentColor\" "
                           "role=\"img\" aria-label=\"",
                           embedded ? "style=\"max-width:100%;height:auto\""
                                    : "xmlns=\"http://www.w3.org/2000/svg\" color=\"#000000\"",
                           page->width * page->zoom, page->height * page->zoom, page->width,
                           page->height);
    sp_escape_xml(svg, *title_of(drawing) ? title_of(drawing) : drawing->value_title);
    g_string_append(svg, "\">\n");
    if (!embedded)
        g_string_append(svg, "<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n");
    return svg;
}

static void choose_kind(SpDrawing *drawing)
{
    drawing->kind = drawing->whole->kind;
    if (!drawing->style->log)
        return;
    drawing->scale_kind = drawing->kind == SP_CHART_CHANGES ? SP_SCALE_SIGNED_LOG : SP_SCALE_LOG;
    if (drawing->kind == SP_CHART_STACKED) {
        drawing->kind = SP_CHART_BARS;
        sp_notes_add(drawing->notes, SP_NOTE_HINT, NULL, 0,
                     "parts don't add up on a log axis, so they are drawn side by side");
    }
}

GString *sp_chart_svg(const SpChart *chart, const SpChartStyle *style, SpNotes *notes)
{
    g_auto(SpNotes) unheard = {0};
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) hover = g_string_new(NULL);
    SpDrawing drawing = {
        .whole = chart,
        .style = style,
        .notes = notes ? notes : &unheard,
        .canvas = {.svg = body,
                   .hover = hover,
                   .id = style->embed_id ? style->embed_id : "chart",
                   .colours = &style->colours},
        .n_series = chart->series->len,
        .n_categories = chart->categories->len,
    };
    choose_kind(&drawing);
    bool has_values = false;
    for (size_t panel = 0; panel < sp_chart_panel_count(chart); panel++) {
        sp_turn_to_panel(&drawing, panel);
        has_values |= drawing.extent.low <= drawing.extent.high;
    }
    sp_turn_to_panel(&drawing, 0);
    if (!has_values)
        sp_notes_add(drawing.notes, SP_NOTE_WARNING, NULL, 0, "the chart has no %svalue to draw",
                     drawing.scale_kind == SP_SCALE_LOG ? "positive " : "");

    if (drawing.n_series > MOST_CLEAR_SERIES && drawing.kind != SP_CHART_HEATMAP)
        sp_notes_add(drawing.notes, SP_NOTE_HINT, NULL, 0,
                     "the chart has %zu series, which are hard to tell apart", drawing.n_series);

    Page page = {0};
    draw_page(&page, &drawing);
    GString *svg = open_svg(&page, &drawing);
    g_string_append_len(svg, body->str, (gssize)body->len);
    g_string_append(svg, "</svg>\n");

    g_ptr_array_unref(page.title);
    g_ptr_array_unref(page.note);
    sp_legend_clear(&page.series);
    sp_legend_clear(&page.marks);
    g_free(drawing.value_title);
    return svg;
}

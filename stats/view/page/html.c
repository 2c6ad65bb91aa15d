#include "stats/view/page/html.h"

#include "stats/view/flame/flame_data.h"
#include "stats/view/page/page_data.h"
#include "stats/view/table/table_write.h"
#include "util/embedded.h"
#include "util/escape.h"
#include "util/output.h"
#include "util/privacy.h"

#define SHA256_SIZE 32

/* Flame graphs lose their narrowest frames to keep a page under the larger of these sizes. */
#define PAGE_BYTES 9500000
#define BYTES_A_FLAME ((size_t)9000)

struct SpPage {
    char *title;
    char *subtitle;
    GString *links;
    GString *body;
    GString *jobs; /* as JSON */
    GPtrArray *flames;
    unsigned n_sections;
    unsigned n_charts;
    bool in_panel;
};

static void unref_flame(void *flame)
{
    sp_flame_unref(flame);
}

SpPage *sp_page_new(const char *title, const char *subtitle)
{
    SpPage *page = g_new(SpPage, 1);
    *page = (SpPage){
        .title = g_strdup(title),
        .subtitle = g_strdup(subtitle),
        .links = g_string_new(NULL),
        .body = g_string_new(NULL),
        .jobs = sp_jobs_to_json(NULL),
        .flames = g_ptr_array_new_with_free_func(unref_flame),
    };
    return page;
}

void sp_page_free(SpPage *page)
{
    if (!page)
        return;
    g_free(page->title);
    g_free(page->subtitle);
    g_string_free(page->links, true);
    g_string_free(page->body, true);
    g_string_free(page->jobs, true);
    g_ptr_array_unref(page->flames);
    g_free(page);
}

static void append_between(GString *html, const char *before, const char *text, const char *after)
{
    g_string_append(html, before);
    sp_escape_xml(html, text);
    g_string_append(html, after);
}

/* An attribute with its leading space, or nothing. */
static const char *tone_class(SpTone tone)
{
    static const char *const classes[] = {
        [SP_TONE_PLAIN] = "",           [SP_TONE_DIM] = " class=dim",
        [SP_TONE_GOOD] = " class=good", [SP_TONE_WARN] = " class=warn",
        [SP_TONE_BAD] = " class=bad",
    };
    return classes[tone];
}

void sp_page_add_section(SpPage *page, const char *title)
{
    g_autofree char *id = g_ascii_strdown(title, -1);
    g_strcanon(id, G_CSET_a_2_z G_CSET_DIGITS, '-');
    g_string_append_printf(page->links, "<a href=\"#%s\">", id);
    append_between(page->links, "", title, "</a>");
    g_string_append_printf(page->body, "%s<section id=\"%s\">",
                           page->n_sections++ ? "</section>\n" : "", id);
    append_between(page->body, "<h2>", title, "</h2>\n");
}

void sp_page_add_heading(SpPage *page, const char *title)
{
    append_between(page->body, "<h3>", title, "</h3>\n");
}

void sp_page_add_text(SpPage *page, SpTone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(page->body, "<p%s>", tone_class(tone));
    append_between(page->body, "", text, "</p>\n");
}

void sp_page_add_facts(SpPage *page, const SpPageFact *facts, size_t count)
{
    g_string_append(page->body, "<ul class=facts>");
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(page->body, "<li%s>", tone_class(facts[i].tone));
        append_between(page->body, "<b>", facts[i].value, "</b> ");
        append_between(page->body, "", facts[i].label, "</li>");
    }
    g_string_append(page->body, "</ul>\n");
}

static bool is_numeric(SpColumnKind kind)
{
    return kind != SP_COLUMN_TEXT && kind != SP_COLUMN_AXIS;
}

static void append_cell(GString *html, const SpCell *cell, SpColumnKind kind, unsigned decimals)
{
    char buffer[SP_NUMBER_SIZE];
    const char *shown = sp_cell_display(cell, kind, decimals, buffer);
    g_string_append_printf(html, "<td%s", tone_class(cell->tone));
    if (!sp_value_is_absent(cell->value)) {
        char exact[SP_NUMBER_SIZE];
        if (!g_str_equal(sp_value_format(exact, cell->value), shown))
            g_string_append_printf(html, " title=%s", exact);
    }
    append_between(html, ">", shown, "");
}

/* Rows and cells have no end tags: HTML allows that, and a large table is a third smaller. */
void sp_page_add_columns(SpPage *page, const SpTable *table, const GArray *chosen)
{
    GString *html = page->body;
    const guint *columns = &g_array_index(chosen, guint, 0);
    guint count = chosen->len;
    g_autofree unsigned *decimals = g_new(unsigned, count);
    if (table->title)
        sp_page_add_heading(page, table->title);
    g_string_append(html, "<div class=table><table><thead><tr>");
    for (guint i = 0; i < count; i++) {
        const SpColumn *column = sp_table_column(table, columns[i]);
        decimals[i] = sp_table_decimals(table, columns[i]);
        append_between(html, is_numeric(column->kind) ? "<th class=number>" : "<th>", column->name,
                       "");
    }
    g_string_append(html, "<tbody>");
    for (size_t row = 0; row < sp_table_row_count(table); row++) {
        g_string_append(html, "<tr\n>"); /* outside the tag, it would join the last cell's text */
        for (guint i = 0; i < count; i++)
            append_cell(html, sp_table_cell(table, row, columns[i]),
                        sp_table_column(table, columns[i])->kind, decimals[i]);
    }
    g_string_append(html, "</table></div>\n");
    if (table->footer)
        sp_page_add_text(page, SP_TONE_DIM, "%s", table->footer);
}

void sp_page_add_table(SpPage *page, const SpTable *table)
{
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < table->columns->len; i++)
        g_array_append_val(columns, i);
    sp_page_add_columns(page, table, columns);
}

void sp_page_add_chart(SpPage *page, const SpChart *chart, double width)
{
    g_autofree char *id = g_strdup_printf("chart%u", ++page->n_charts);
    SpChartStyle style = {.title = "", .width = width, .embed_id = id};
    g_autoptr(GString) svg = sp_chart_svg(chart, &style, NULL);
    sp_page_add_svg(page, svg->str);
}

void sp_page_begin_live(SpPage *page, const char *kind, const GString *json)
{
    g_string_append_printf(
        page->body, "<div class=%s><script type=application/json>%s</script></div>\n<noscript>",
        kind, json->str);
}

void sp_page_end_live(SpPage *page)
{
    g_string_append(page->body, "</noscript>\n");
}

void sp_page_set_jobs(SpPage *page, const SpResults *results)
{
    g_string_free(page->jobs, true);
    page->jobs = sp_jobs_to_json(results);
}

void sp_page_add_svg(SpPage *page, const char *svg)
{
    const char *after_prolog = strstr(svg, "<svg");
    g_return_if_fail(after_prolog);
    g_string_append_printf(page->body, "<figure>%s</figure>\n", after_prolog);
}

void sp_page_add_flame(SpPage *page, SpFlame *flame)
{
    g_string_append_printf(page->body, "<div data-flame=%u></div>\n", page->flames->len);
    g_ptr_array_add(page->flames, sp_flame_ref(flame));
}

void sp_page_begin_panels(SpPage *page, const char *noun)
{
    append_between(page->body, "<div class=panels data-noun=\"", noun, "\">\n");
}

static void end_panel(SpPage *page)
{
    g_string_append(page->body, page->in_panel ? "</div>\n" : "");
    page->in_panel = false;
}

void sp_page_add_panel(SpPage *page, const char *name)
{
    bool is_first = !page->in_panel;
    end_panel(page);
    page->in_panel = true;
    append_between(page->body, "<div data-panel=\"", name, is_first ? "\">" : "\" hidden>");
}

void sp_page_end_panels(SpPage *page)
{
    end_panel(page);
    g_string_append(page->body, "</div>\n");
}

/* Lets the browser run this one script, and fetch nothing. */
static void append_policy(GString *html, const char *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[SHA256_SIZE];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    g_string_append_printf(html,
                           "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                           "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n",
                           hash);
}

static void append_head(GString *html, const SpPage *page, const char *script)
{
    g_string_append(html, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                          "<meta name=generator content=stats-profile>\n");
    append_policy(html, script);
    append_between(html, "<title>", page->title, "</title>\n<link rel=icon href=\"data:,\">\n");
    g_string_append_printf(
        html, "<style>\n%s%s%s</style>\n</head>\n", sp_embedded_text(SP_ASSETS "theme.css"),
        sp_embedded_text(SP_ASSETS "page.css"), sp_embedded_text(SP_ASSETS "flame.css"));
}

static void append_header(GString *html, const SpPage *page)
{
    append_between(html, "<body>\n<header><h1>", page->title, "</h1>");
    if (page->subtitle)
        append_between(html, "<p>", page->subtitle, "</p>");
    g_string_append(html, "</header>\n");
    if (page->n_sections > 1)
        g_string_append_printf(html, "<nav aria-label=Sections>%s</nav>\n", page->links->str);
    g_string_append(html, "<main>\n<noscript><p class=warn>Sorting, filters and flame graphs need "
                          "JavaScript.</p></noscript>\n");
}

/* Each uses those before it. */
static char *join_scripts(void)
{
    static const char *const names[] = {
        "dom",    "flame", "address", "controls",   "jobs",      "panels",   "table", "plot",
        "figure", "shape", "view",    "view_table", "view_plot", "explorer", "page",
    };
    GString *script = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strconcat(SP_ASSETS, names[i], ".js", NULL);
        g_string_append(script, sp_embedded_text(path));
    }
    return g_string_free(script, false);
}

/* Returns the bytes that it wrote. `parts` ends with NULL. */
static size_t write_parts(FILE *stream, const char *const *parts)
{
    size_t size = 0;
    for (; *parts; parts++) {
        g_autofree char *private = sp_shorten_homes(*parts);
        const char *text = private ? private : *parts;
        size += fwrite(text, 1, strlen(text), stream);
    }
    return size;
}

bool sp_page_save(const SpPage *page, const char *path, GError **error)
{
    g_autoptr(SpOutput) output = sp_output_open(path, error);
    if (!output)
        return false;
    g_autofree char *script = join_scripts();
    g_autoptr(GString) top = g_string_new(NULL);
    append_head(top, page, script);
    append_header(top, page);
    const char *before_flames[] = {
        top->str,
        page->body->str,
        page->n_sections ? "</section>\n</main>\n" : "</main>\n",
        "<script id=page-data type=application/json>",
        page->jobs->str,
        "</script>\n<script id=flame-data type=application/json>",
        NULL,
    };
    size_t used = write_parts(sp_output_stream(output), before_flames) + strlen(script);

    size_t budget = MAX(PAGE_BYTES, BYTES_A_FLAME * page->flames->len);
    g_autoptr(GString) json = sp_flames_to_json((SpFlame *const *)page->flames->pdata,
                                                page->flames->len, budget - MIN(used, budget));
    const char *rest[] = {json->str, "</script>\n<script>", script, "</script>\n</body>\n</html>\n",
                          NULL};
    write_parts(sp_output_stream(output), rest);
    return sp_output_commit(output, error);
}

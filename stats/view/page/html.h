/* One self-contained HTML page, which fetches nothing. Its parts appear in the order added.
 * All text is escaped here, and the page borrows nothing. */
#pragma once

#include "stats/measure/results.h"
#include "stats/view/chart/chart.h"
#include "stats/view/flame/flame.h"
#include "stats/view/table/table.h"

/* Where the scripts and styles are, for sp_embedded_text(). */
#define SP_ASSETS "stats/view/assets/"

typedef struct SpPage SpPage;

/* A headline figure. */
typedef struct {
    const char *value;
    const char *label;
    SpTone tone;
} SpPageFact;

/* `subtitle` may be NULL. */
SpPage *sp_page_new(const char *title, const char *subtitle);
void sp_page_free(SpPage *page);

/* Starts a section, which the bar at the top links to. */
void sp_page_add_section(SpPage *page, const char *title);

/* A heading inside a section. */
void sp_page_add_heading(SpPage *page, const char *title);

/* A paragraph. The tones good, warn and bad make it a banner. */
void sp_page_add_text(SpPage *page, SpTone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

void sp_page_add_facts(SpPage *page, const SpPageFact *facts, size_t count);

/* It sorts and filters, and shows its title and footer. A rounded number is exact on hover. */
void sp_page_add_table(SpPage *page, const SpTable *table);

/* The same, with only the `chosen` columns (of guint), in that order. */
void sp_page_add_columns(SpPage *page, const SpTable *table, const GArray *chosen);

/* Without its title, and with exact values on hover. A `width` of 0 is what its data needs. */
void sp_page_add_chart(SpPage *page, const SpChart *chart, double width);

/* A part that a script draws from `json`: `kind` is "explorer" or "changes". What is added until it
 * ends shows only where scripts don't run. */
void sp_page_begin_live(SpPage *page, const char *kind, const GString *json);
void sp_page_end_live(SpPage *page);

/* Gives the page a filter of jobs, which its charts and tables follow. `results` has a row for each
 * run or weighted group. */
void sp_page_set_jobs(SpPage *page, const SpResults *results);

/* `svg` is a document that this program drew, so it is not escaped. Each <title> in it becomes a
 * tooltip. */
void sp_page_add_svg(SpPage *page, const char *svg);

/* Keeps a reference. */
void sp_page_add_flame(SpPage *page, SpFlame *flame);

/* Panels of which one shows at a time, chosen from a list that is labelled `noun`. Each panel holds
 * what is added until the next one starts, or the panels end. */
void sp_page_begin_panels(SpPage *page, const char *noun);
void sp_page_add_panel(SpPage *page, const char *name);
void sp_page_end_panels(SpPage *page);

/* NULL or "-" is standard output. */
bool sp_page_save(const SpPage *page, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpPage, sp_page_free)

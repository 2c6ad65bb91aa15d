/* The report's statistics: an explorer, and a chart and tables for where scripts don't run. */

#include "stats/measure/arrange.h"
#include "stats/view/chart/grid_chart.h"

#include "stats/view/page/report_sections.h"
#include "stats/view/table/results_table.h"

#define MOST_LABELLED_JOBS 150
#define MOST_LEADING_AXES 4

/* A table may always have this many stats, and more while its cells are few. */
#define FEWEST_STATS 40
#define MOST_CELLS 40000
#define MOST_DUMP_ROWS 2000
#define MOST_EXPLORED_CELLS 200000 /* only dumps come to so many */

/* Without scripts, there is only the first chart. */
static void add_chart(SpPage *page, const SpResults *results, const char *headline)
{
    guint column;
    if (!headline || !sp_find_column(results, "", headline, &column, NULL))
        column = 0;
    if (sp_count_parts(results->rows, sp_outer_axes(results)) > MOST_LABELLED_JOBS)
        return;
    g_autoptr(SpPlotPlan) plan = sp_plot_plan_for_column(results, column);
    g_autoptr(SpChart) chart = sp_grid_chart(plan, NULL);
    if (chart)
        sp_page_add_chart(page, chart, 0);
}

static guint count_shown_stats(const SpResults *results)
{
    return MIN(sp_results_width(results), MAX(FEWEST_STATS, MOST_CELLS / results->rows->len));
}

static void append_range(GArray *columns, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        g_array_append_val(columns, i);
}

/* Dumps can outnumber jobs by far. */
static void limit_dumps(SpPage *page, SpTable *table, const SpResults *results)
{
    if (!sp_results_has_axis(results, SP_AXIS_DUMP) || results->rows->len <= MOST_DUMP_ROWS)
        return;
    g_array_set_size(table->cells, MOST_DUMP_ROWS * table->columns->len);
    sp_page_add_text(page, SP_TONE_DIM, "The first %d of %u rows; the command 'stats' has all.",
                     MOST_DUMP_ROWS, results->rows->len);
}

static void add_table(SpPage *page, const SpResults *results)
{
    guint first_stat;
    g_autoptr(SpTable) table = sp_results_table(results, results->is_grouped, &first_stat);
    limit_dumps(page, table, results);
    guint n_stats = count_shown_stats(results);
    if (n_stats < sp_results_width(results))
        table->footer = g_strdup_printf("The first %u of %u stats; the command 'stats' has all.",
                                        n_stats, sp_results_width(results));

    /* Many axes would push the stats out of sight, so then they go last. */
    guint n_axes = (guint)__builtin_popcountll((uint64_t)results->axes);
    guint n_moved = n_axes > MOST_LEADING_AXES ? n_axes : 0;
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    append_range(columns, 0, 1);
    append_range(columns, 1 + n_moved, first_stat);
    guint stride = results->is_grouped ? 2 : 1;
    for (guint part = 0; part < stride; part++) { /* the means, and then their spreads */
        for (guint i = 0; i < n_stats; i++)
            g_array_append_vals(columns, &(guint){first_stat + i * stride + part}, 1);
    }
    append_range(columns, 1, 1 + n_moved);
    sp_page_add_columns(page, table, columns);
}

static void add_shaped(SpPage *page, const SpReport *report)
{
    sp_page_begin_panels(page, "Rows");
    const SpResults *stats = report->stats;
    sp_page_add_panel(page, stats->has_samples ? "means of repeats"
                            : stats->baseline  ? "ratios"
                                               : "groups");
    add_table(page, stats);
    for (size_t i = 0; i < report->notes.count; i++)
        sp_page_add_text(page, SP_TONE_WARN, "%s", report->notes.items[i].text);
    sp_page_add_panel(page, "each run");
    add_table(page, report->run_stats);
    sp_page_end_panels(page);
}

static void add_formulas(SpPage *page, const SpStatsRequest *request)
{
    for (guint item = 0; item < sp_stats_request_item_count(request); item++) {
        const char *text = sp_stats_request_item_text(request, item);
        if (strchr(text, '='))
            sp_page_add_text(page, SP_TONE_DIM, "%s", text);
    }
}

/* The flags that chose the stats, or none if the job file or the defaults did. */
static GPtrArray *typed_stats(const SpCompareFlags *flags)
{
    GPtrArray *words = g_ptr_array_new();
    for (char **text = flags->stats; text && *text; text++) {
        g_ptr_array_add(words, "-s");
        g_ptr_array_add(words, *text);
    }
    g_ptr_array_add(words, NULL);
    return words;
}

static void begin_explorer(SpPage *page, const SpReport *report)
{
    const SpStudy *study = report->study;
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    append_range(columns, 0, count_shown_stats(report->run_stats));
    bool has_all = columns->len == sp_results_width(report->run_stats);
    if (!has_all)
        sp_page_add_text(page, SP_TONE_DIM,
                         "The first %u of %u stats; the command 'stats' has all.", columns->len,
                         sp_results_width(report->run_stats));
    g_autoptr(GPtrArray) typed = typed_stats(&study->flags.compare);
    SpDataset dataset = {
        .results = report->run_stats,
        .columns = columns,
        .command = report->stats_command,
        /* Limits add their own stats. */
        .all_words = has_all && !study->is_gate ? (const char *const *)typed->pdata : NULL,
        .request = study->stats,
    };
    sp_report_begin_explorer(page, report, "stats", &dataset, 1);
}

void sp_report_add_stats(SpPage *page, const SpReport *report)
{
    const SpResults *stats = report->stats;
    if (!stats)
        return;
    sp_page_add_section(page, "Statistics");
    if (sp_results_width(stats) == 0) {
        sp_page_add_text(page, SP_TONE_DIM, "No run has any of the usual stats; -s names others.");
        return;
    }
    bool is_explored =
        (size_t)report->run_stats->rows->len * count_shown_stats(report->run_stats) <=
            MOST_EXPLORED_CELLS ||
        !sp_results_has_axis(stats, SP_AXIS_DUMP);
    if (is_explored)
        begin_explorer(page, report);
    if (report->run_stats->rows->len > 1)
        add_chart(page, stats, sp_report_headline(report));
    if (stats->is_grouped || stats->baseline)
        add_shaped(page, report);
    else
        add_table(page, stats);
    if (is_explored)
        sp_page_end_live(page);
    add_formulas(page, report->study->stats);
}

/* The report's statistics: a chart of each, and their table. */
#include <math.h>

#include "stats/measure/partition.h"
#include "stats/view/chart/grid_chart.h"
#include "stats/view/chart/stat_titles.h"
#include "stats/view/page/report_sections.h"
#include "stats/view/table/results_table.h"

#define MOST_CHARTS 12
#define MOST_GALLERY_JOBS 8
#define MOST_LABELLED_JOBS 60
#define MOST_LEADING_AXES 4
#define RANKED_WIDTH 900

/* A table may always have this many stats, and more while its cells are few. */
#define FEWEST_STATS 40
#define MOST_CELLS 40000
#define MOST_DUMP_ROWS 2000

static void free_chart(void *chart)
{
    sp_chart_free(chart);
}

static int compare_values(const void *left, const void *right, void *column)
{
    double a = sp_value_to_double(sp_row_value((*(SpRow *const *)left), *(guint *)column));
    double b = sp_value_to_double(sp_row_value((*(SpRow *const *)right), *(guint *)column));
    return (a > b) - (a < b);
}

/* For more jobs than an axis can name: their values in rising order, named on hover. */
static SpChart *ranked_chart(const SpResults *results, guint column)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < results->rows->len; i++) {
        if (isfinite(sp_value_to_double(sp_row_value(sp_results_row(results, i), column))))
            g_ptr_array_add(rows, sp_results_row(results, i));
    }
    g_ptr_array_sort_with_data(rows, compare_values, &column);

    const SpMeasure *stat = sp_results_measure(results, column);
    g_autofree char *title = sp_stat_title(stat->name);
    g_autofree char *unit = sp_stat_unit_title(stat->name, stat->unit);
    g_autofree char *note = g_strdup_printf("Left out for lack of a value: %u of %u.",
                                            results->rows->len - rows->len, results->rows->len);
    SpChartLabels labels = {
        .value = title,
        .unit = unit,
        .category = sp_results_has_axis(results, SP_AXIS_DUMP) ? "Dumps, by rank" : "Jobs, by rank",
        .note = rows->len < results->rows->len ? note : NULL,
    };
    SpChart *chart = sp_chart_new(SP_CHART_LINES, &labels);
    sp_chart_add_series(chart, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const SpRow *row = rows->pdata[i];
        g_autofree char *name =
            g_strconcat(row->name, *sp_row_axis(row, SP_AXIS_DUMP) ? ", dump " : "",
                        sp_row_axis(row, SP_AXIS_DUMP), NULL);
        sp_chart_set(chart, 0, sp_chart_add_x(chart, i + 1, NULL),
                     (SpChartPoint){sp_row_value(row, column), .note = name});
    }
    return chart;
}

static SpChart *stat_chart(const SpResults *results, guint column, guint n_jobs)
{
    g_autoptr(SpPlotPlan) plan =
        n_jobs <= MOST_LABELLED_JOBS ? sp_plot_plan_for_column(results, column) : NULL;
    SpChart *chart = plan ? sp_grid_chart(plan, NULL) : NULL;
    return chart ? chart : ranked_chart(results, column);
}

/* Of guint: the first columns, with the headline's at the front. */
static GArray *charted_columns(const SpResults *results, const char *headline)
{
    GArray *columns = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < MIN(sp_results_width(results), MOST_CHARTS); i++) {
        bool leads = g_strcmp0(sp_results_measure(results, i)->name, headline) == 0;
        g_array_insert_val(columns, leads ? 0 : columns->len, i);
    }
    return columns;
}

static void add_charts(SpPage *page, const SpResults *results, const char *headline)
{
    g_autoptr(GPtrArray) jobs = sp_partition(results->rows, sp_outer_axes(results));
    g_autoptr(GArray) columns = charted_columns(results, headline);
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(free_chart);
    for (guint i = 0; i < columns->len; i++)
        g_ptr_array_add(charts, stat_chart(results, g_array_index(columns, guint, i), jobs->len));

    if (jobs->len <= MOST_GALLERY_JOBS) {
        sp_page_add_gallery(page, charts);
    } else {
        double width = jobs->len > MOST_LABELLED_JOBS ? RANKED_WIDTH : 0;
        sp_page_begin_panels(page, "Stat");
        for (guint i = 0; i < columns->len; i++) {
            sp_page_add_panel(page,
                              sp_results_measure(results, g_array_index(columns, guint, i))->name);
            sp_page_add_chart(page, charts->pdata[i], width);
        }
        sp_page_end_panels(page);
    }
    if (columns->len < sp_results_width(results))
        sp_page_add_text(page, SP_TONE_DIM, "The first %u of %u stats have charts.", columns->len,
                         sp_results_width(results));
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
    guint n_stats =
        MIN(sp_results_width(results), MAX(FEWEST_STATS, MOST_CELLS / results->rows->len));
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
    if (report->run_stats->rows->len > 1)
        add_charts(page, stats, sp_report_headline(report));
    if (stats->is_grouped || stats->baseline)
        add_shaped(page, report);
    else
        add_table(page, stats);
    add_formulas(page, report->study->stats);
}

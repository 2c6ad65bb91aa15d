/* The report's statistics: a chart of each, and their table. */
#include <math.h>

#include "stats/measure/grid_groups.h"
#include "stats/sweep/grid_of_runs.h"
#include "stats/view/chart/grid_chart.h"
#include "stats/view/chart/stat_titles.h"
#include "stats/view/page/report_sections.h"
#include "stats/view/table/grid_table.h"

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
    double a = sp_value_to_double((*(SpGridRow *const *)left)->values[*(guint *)column]);
    double b = sp_value_to_double((*(SpGridRow *const *)right)->values[*(guint *)column]);
    return (a > b) - (a < b);
}

/* For more jobs than an axis can name: their values in rising order, named on hover. */
static SpChart *ranked_chart(const SpStatGrid *grid, guint column)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < grid->rows->len; i++) {
        if (isfinite(sp_value_to_double(sp_grid_row(grid, i)->values[column])))
            g_ptr_array_add(rows, sp_grid_row(grid, i));
    }
    g_ptr_array_sort_with_data(rows, compare_values, &column);

    const SpGridColumn *stat = sp_grid_column(grid, column);
    g_autofree char *title = sp_stat_title(stat->name);
    g_autofree char *unit = sp_stat_unit_title(stat->name, stat->unit);
    g_autofree char *note = g_strdup_printf("Left out for lack of a value: %u of %u.",
                                            grid->rows->len - rows->len, grid->rows->len);
    SpChartLabels labels = {
        .value = title,
        .unit = unit,
        .category = grid->has_dumps ? "Dumps, by rank" : "Jobs, by rank",
        .note = rows->len < grid->rows->len ? note : NULL,
    };
    SpChart *chart = sp_chart_new(SP_CHART_LINES, &labels);
    sp_chart_add_series(chart, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const SpGridRow *row = rows->pdata[i];
        g_autofree char *name =
            g_strconcat(row->name, *row->dump ? ", dump " : "", row->dump, NULL);
        sp_chart_set(chart, 0, sp_chart_add_x(chart, i + 1, NULL),
                     (SpChartPoint){row->values[column], .note = name});
    }
    return chart;
}

static SpChart *stat_chart(const SpStatGrid *grid, guint column, guint n_jobs)
{
    g_autoptr(SpPlotPlan) plan =
        n_jobs <= MOST_LABELLED_JOBS ? sp_plot_plan_for_column(grid, column) : NULL;
    SpChart *chart = plan ? sp_grid_chart(plan, NULL) : NULL;
    return chart ? chart : ranked_chart(grid, column);
}

/* Of guint: the first columns, with the headline's at the front. */
static GArray *charted_columns(const SpStatGrid *grid, const char *headline)
{
    GArray *columns = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < MIN(grid->columns->len, MOST_CHARTS); i++) {
        bool leads = g_strcmp0(sp_grid_column(grid, i)->name, headline) == 0;
        g_array_insert_val(columns, leads ? 0 : columns->len, i);
    }
    return columns;
}

static void add_charts(SpPage *page, const SpStatGrid *grid, const char *headline)
{
    g_autoptr(GPtrArray) jobs = sp_rows_by_member(grid->rows);
    g_autoptr(GArray) columns = charted_columns(grid, headline);
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(free_chart);
    for (guint i = 0; i < columns->len; i++)
        g_ptr_array_add(charts, stat_chart(grid, g_array_index(columns, guint, i), jobs->len));

    if (jobs->len <= MOST_GALLERY_JOBS) {
        sp_page_add_gallery(page, charts);
    } else {
        double width = jobs->len > MOST_LABELLED_JOBS ? RANKED_WIDTH : 0;
        sp_page_begin_panels(page, "Stat");
        for (guint i = 0; i < columns->len; i++) {
            sp_page_add_panel(page, sp_grid_column(grid, g_array_index(columns, guint, i))->name);
            sp_page_add_chart(page, charts->pdata[i], width);
        }
        sp_page_end_panels(page);
    }
    if (columns->len < grid->columns->len)
        sp_page_add_text(page, SP_TONE_DIM, "The first %u of %u stats have charts.", columns->len,
                         grid->columns->len);
}

static void append_range(GArray *columns, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        g_array_append_val(columns, i);
}

/* Dumps can outnumber jobs by far. */
static void limit_dumps(SpPage *page, SpTable *table, const SpStatGrid *grid)
{
    if (!grid->has_dumps || grid->rows->len <= MOST_DUMP_ROWS)
        return;
    g_array_set_size(table->cells, MOST_DUMP_ROWS * table->columns->len);
    sp_page_add_text(page, SP_TONE_DIM, "The first %d of %u rows; the command 'stats' has all.",
                     MOST_DUMP_ROWS, grid->rows->len);
}

static void add_table(SpPage *page, const SpStatGrid *grid)
{
    guint first_stat;
    g_autoptr(SpTable) table = sp_grid_table(grid, grid->is_grouped, &first_stat);
    limit_dumps(page, table, grid);
    guint n_stats = MIN(grid->columns->len, MAX(FEWEST_STATS, MOST_CELLS / grid->rows->len));
    if (n_stats < grid->columns->len)
        table->footer = g_strdup_printf("The first %u of %u stats; the command 'stats' has all.",
                                        n_stats, grid->columns->len);

    /* Many axes would push the stats out of sight, so then they go last. */
    guint n_axes = (guint)__builtin_popcountll(grid->axes);
    guint n_moved = n_axes > MOST_LEADING_AXES ? n_axes : 0;
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    append_range(columns, 0, 1);
    append_range(columns, 1 + n_moved, first_stat);
    guint stride = grid->is_grouped ? 2 : 1;
    for (guint part = 0; part < stride; part++) { /* the means, and then their spreads */
        for (guint i = 0; i < n_stats; i++)
            g_array_append_vals(columns, &(guint){first_stat + i * stride + part}, 1);
    }
    append_range(columns, 1, 1 + n_moved);
    sp_page_add_columns(page, table, columns);
}

static void add_with_repeats(SpPage *page, const SpReport *report, const SpStatGrid *runs)
{
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpStatGrid) means = sp_grid_of_runs(report->stats, report->jobs, report->runs);
    sp_grid_summarize_repeats(means, sp_job_set_repeat_axes(report->jobs), "mean", &notes);
    add_charts(page, means, sp_report_headline(report));
    sp_page_begin_panels(page, "Rows");
    sp_page_add_panel(page, "means of repeats");
    add_table(page, means);
    for (size_t i = 0; i < notes.count; i++)
        sp_page_add_text(page, SP_TONE_WARN, "%s", notes.items[i].text);
    sp_page_add_panel(page, "each run");
    add_table(page, runs);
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
    if (!report->has_stats)
        return;
    g_autoptr(SpStatGrid) grid = sp_grid_of_runs(report->stats, report->jobs, report->runs);
    sp_page_add_section(page, "Statistics");
    if (grid->columns->len == 0) {
        sp_page_add_text(page, SP_TONE_DIM, "No run has any of the usual stats; -s names others.");
    } else if (sp_job_set_repeat_axes(report->jobs)) {
        add_with_repeats(page, report, grid);
    } else {
        if (grid->rows->len > 1)
            add_charts(page, grid, sp_report_headline(report));
        add_table(page, grid);
    }
    add_formulas(page, report->stats);
}

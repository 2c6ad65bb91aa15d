#include "stats/view/page/timing_page.h"

#include <inttypes.h>

#include "stats/view/chart/chart.h"
#include "stats/view/page/html.h"
#include "stats/view/table/timing_tables.h"

#define CHART_WIDTH 900

/* More points than these make a line no smoother, and more rows make a page slow. */
#define MOST_POINTS 400
#define MOST_TABLE_ROWS 2000
#define MOST_REJECTED_ROWS 50000

typedef struct {
    SpPage *page;
    const SpTimingSummary *summary;
    size_t most_bars;
} Dashboard;

typedef struct {
    const char *name;
    SpValue value;
} Bar;

typedef struct {
    const char *id;
    const char *title;
    const char *value;
    const char *unit;
    SpValue (*measure)(const SpTimingRow *row);
} NameChart;

static void add_chart(SpPage *page, const SpChart *chart, const char *id)
{
    SpChartStyle style = {.width = CHART_WIDTH, .embed_id = id};
    g_autoptr(GString) svg = sp_chart_svg(chart, &style, NULL);
    sp_page_add_svg(page, svg->str);
}

/* Sets `*note` if some bars are left out. */
static size_t count_bars(const Dashboard *dashboard, size_t count, char **note)
{
    size_t most = dashboard->most_bars;
    if (most == 0 || count <= most)
        return count;
    *note = g_strdup_printf("The largest %zu of %zu", most, count);
    return most;
}

static void add_slowest(const Dashboard *dashboard)
{
    const SpTimingSummary *summary = dashboard->summary;
    const SpTimingLog *log = summary->log;
    g_autofree char *note = NULL;
    size_t count = count_bars(dashboard, summary->slow->len, &note);
    SpChartLabels labels = {.value = "Time", .unit = "ms", .note = note};
    g_autoptr(SpChart) chart = sp_chart_new(SP_CHART_ROWS, &labels);
    size_t series = sp_chart_add_series(chart, NULL);
    for (size_t i = 0; i < count; i++) {
        const SpTiming *entry = summary->slow->pdata[i];
        g_autofree char *place =
            g_strdup_printf("%s:%" PRIu64, sp_strings_text(&log->paths, entry->path), entry->line);
        g_autofree char *label = g_strdup_printf(
            "%s, line %" PRIu64, sp_strings_text(&log->names, entry->name), entry->line);
        size_t bar = sp_chart_add_category(chart, NULL, label);
        sp_chart_set(chart, series, bar,
                     (SpChartPoint){.value = sp_timing_ms(entry->time), .note = place});
    }
    sp_page_add_section(dashboard->page, "Slowest entries");
    add_chart(dashboard->page, chart, "slowest");
}

static int longest_bar_first(const void *a, const void *b)
{
    double first = sp_value_to_double(((const Bar *)a)->value);
    double second = sp_value_to_double(((const Bar *)b)->value);
    return (first < second) - (first > second);
}

static void add_by_name(const Dashboard *dashboard, const NameChart *kind)
{
    const GArray *rows = dashboard->summary->rows;
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(Bar));
    for (guint i = 0; i < rows->len; i++) {
        const SpTimingRow *row = &g_array_index(rows, SpTimingRow, i);
        Bar bar = {row->name, kind->measure(row)};
        g_array_append_val(bars, bar);
    }
    g_array_sort(bars, longest_bar_first);

    g_autofree char *note = NULL;
    size_t count = count_bars(dashboard, bars->len, &note);
    SpChartLabels labels = {.value = kind->value, .unit = kind->unit, .note = note};
    g_autoptr(SpChart) chart = sp_chart_new(SP_CHART_ROWS, &labels);
    size_t series = sp_chart_add_series(chart, NULL);
    for (size_t i = 0; i < count; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        sp_chart_set(chart, series, sp_chart_add_category(chart, NULL, bar->name),
                     (SpChartPoint){.value = bar->value});
    }
    sp_page_add_section(dashboard->page, kind->title);
    add_chart(dashboard->page, chart, kind->id);
}

/* A long log is thinned, but a large step keeps the points on both of its sides. */
static void add_cumulative(const Dashboard *dashboard)
{
    const SpTimingSummary *summary = dashboard->summary;
    const GPtrArray *entries = summary->used;
    SpChartLabels labels = {
        .value = "Cumulative time", .unit = "ms", .category = "Entries, in the order of the log"};
    g_autoptr(SpChart) chart = sp_chart_new(SP_CHART_LINES, &labels);
    size_t series = sp_chart_add_series(chart, NULL);
    sp_chart_set(chart, series, sp_chart_add_x(chart, 0, NULL),
                 (SpChartPoint){.value = sp_timing_ms(0)});

    guint stride = entries->len / MOST_POINTS + 1;
    SpCost large = summary->total / MOST_POINTS;
    SpCost sum = 0;
    for (guint i = 0; i < entries->len; i++) {
        const SpTiming *entry = entries->pdata[i];
        const SpTiming *next = entries->pdata[MIN(i + 1, entries->len - 1)];
        sum += entry->time;
        if (i % stride && next != entry && entry->time <= large && next->time <= large)
            continue;
        SpChartPoint point = {.value = sp_timing_ms(sum),
                              .note = sp_strings_text(&summary->log->names, entry->name)};
        sp_chart_set(chart, series, sp_chart_add_x(chart, i + 1, NULL), point);
    }
    sp_page_add_section(dashboard->page, "Cumulative time");
    add_chart(dashboard->page, chart, "cumulative");
}

static void add_facts(SpPage *page, const SpTimingSummary *summary)
{
    char total[SP_NUMBER_SIZE];
    char entries[SP_NUMBER_SIZE];
    char names[SP_NUMBER_SIZE];
    char threshold[SP_NUMBER_SIZE];
    char slow[SP_NUMBER_SIZE];
    char quantile[SP_NUMBER_SIZE];
    g_autofree char *label =
        g_strdup_printf("ms is the %s quantile", sp_format_double(quantile, summary->quantile));
    const SpTimingLog *log = summary->log;
    SpPageFact facts[] = {
        {.value = sp_format_fixed(total, sp_value_to_double(sp_timing_ms(log->total)), 3),
         .label = "ms in all"},
        {.value = sp_format_scaled(entries, false, log->count, 0), .label = "entries"},
        {.value = sp_format_scaled(names, false, log->names.count, 0), .label = "names"},
        {.value = sp_format_fixed(threshold, summary->threshold_ms, 3), .label = label},
        {.value = sp_format_scaled(slow, false, summary->slow->len, 0), .label = "reach it"},
    };
    sp_page_add_facts(page, facts, G_N_ELEMENTS(facts));
    if (summary->only_slow)
        sp_page_add_text(page, SP_TONE_PLAIN,
                         "Every chart and table covers only the entries that reach the quantile.");
}

static SpValue total_of(const SpTimingRow *row)
{
    return sp_timing_ms(row->total);
}

static SpValue count_of(const SpTimingRow *row)
{
    return sp_value_integer(row->count);
}

static void add_table(SpPage *page, SpTable *owned)
{
    g_autoptr(SpTable) table = owned;
    if (table->footer) {
        g_free(table->footer);
        table->footer = g_strdup("These are the first rows; --format csv has them all.");
    }
    sp_page_add_table(page, table);
}

/* Rejected entries are warnings too, and there may be any number, so they have a table. */
static void add_warnings(SpPage *page, const SpTimingLog *log, const SpNotes *warnings)
{
    guint count = log->rejected ? log->rejected->len : 0;
    if (count)
        sp_page_add_text(page, SP_TONE_WARN,
                         "Entries left out, as their times are not numbers: %u. They are listed "
                         "under Rejected.",
                         count);
    for (size_t i = 0; i < warnings->count; i++) {
        if (warnings->items[i].level != SP_NOTE_GAP)
            sp_page_add_text(page, SP_TONE_WARN, "%s", warnings->items[i].text);
    }
}

static void add_rejected(SpPage *page, const SpTimingLog *log)
{
    g_autoptr(SpTable) table = sp_table_new();
    sp_table_add_column(table, "file", SP_COLUMN_TEXT);
    sp_table_add_column(table, "line", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "entry", SP_COLUMN_TEXT);
    for (guint i = 0; i < MIN(log->rejected->len, MOST_REJECTED_ROWS); i++) {
        const SpRejectedTiming *entry = &g_array_index(log->rejected, SpRejectedTiming, i);
        sp_table_add_text(table, sp_strings_text(&log->paths, entry->path));
        sp_table_add_value(table, sp_value_integer((int64_t)entry->line));
        sp_table_add_text(table, entry->text);
    }
    if (log->rejected->len > MOST_REJECTED_ROWS)
        table->footer =
            g_strdup_printf("The first %d of %u.", MOST_REJECTED_ROWS, log->rejected->len);
    sp_page_add_section(page, "Rejected");
    sp_page_add_table(page, table);
}

bool sp_save_timing_page(const SpTimingSummary *summary, size_t most_bars, const SpNotes *warnings,
                         const char *path, GError **error)
{
    static const NameChart by_name[] = {
        {"total", "Total time", "Total time", "ms", total_of},
        {"mean", "Mean time", "Mean time", "ms", sp_timing_mean_ms},
        {"count", "Count", "Entries", NULL, count_of},
    };
    const SpStrings *paths = &summary->log->paths;
    g_autofree char *subtitle =
        paths->count == 1
            ? g_strdup(sp_strings_text(paths, 0))
            : g_strdup_printf("%s and %u more", sp_strings_text(paths, 0), paths->count - 1);
    g_autoptr(SpPage) page = sp_page_new("Timings", subtitle);
    add_facts(page, summary);
    add_warnings(page, summary->log, warnings);

    Dashboard dashboard = {page, summary, most_bars};
    add_slowest(&dashboard);
    for (size_t i = 0; i < G_N_ELEMENTS(by_name); i++)
        add_by_name(&dashboard, &by_name[i]);
    add_cumulative(&dashboard);
    sp_page_add_section(page, "Tables");
    add_table(page, sp_timing_names_table(summary, MOST_TABLE_ROWS));
    add_table(page, sp_timing_entries_table(summary, MOST_TABLE_ROWS));
    if (summary->log->rejected)
        add_rejected(page, summary->log);
    return sp_page_save(page, path, error);
}

#include "stats/view/chart/interval_chart.h"

#include "stats/measure/partition.h"
#include "stats/sweep/profile_request.h"

#define MOST_PANELS 16
#define MOST_STACKS 20000 /* in all panels */

static double tick_of(const SpRow *row)
{
    return g_ascii_strtod(sp_row_axis(row, SP_AXIS_TICK), NULL);
}

/* A run that couldn't be read has no intervals. */
static GPtrArray *rows_with_ticks(const SpResults *results)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < results->rows->len; i++) {
        if (*sp_row_axis(sp_results_row(results, i), SP_AXIS_TICK))
            g_ptr_array_add(rows, sp_results_row(results, i));
    }
    return rows;
}

static char *panel_title(const SpRow *row, bool names_job)
{
    const char *cpu = sp_row_axis(row, SP_AXIS_CPU);
    bool names_cpu = *cpu && !g_str_equal(cpu, SP_MERGED_CPU);
    if (names_job && names_cpu)
        return g_strconcat(row->name, ", ", cpu, NULL);
    return g_strdup(names_cpu ? cpu : row->name);
}

static const char *unit_of(const SpRow *row, bool absolute)
{
    return absolute ? row->record->metric.unit : "%";
}

/* A stack for each tick that any row has. Returns their numbers, by tick. */
static GHashTable *add_intervals(SpChart *chart, const GPtrArray *ticks, uint64_t interval)
{
    GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < ticks->len; i++) {
        const SpRow *row = ((const GPtrArray *)ticks->pdata[i])->pdata[0];
        const char *tick = sp_row_axis(row, SP_AXIS_TICK);
        size_t place = sp_chart_add_bin(chart, tick_of(row), tick_of(row) + (double)interval, tick);
        g_hash_table_insert(places, (char *)tick, GSIZE_TO_POINTER(place));
    }
    return places;
}

static void fill_panel(SpChart *panel, const GPtrArray *rows, GHashTable *places,
                       guint first_column, guint n_categories)
{
    for (guint i = 0; i < rows->len; i++) {
        const SpRow *row = rows->pdata[i];
        size_t place =
            GPOINTER_TO_SIZE(g_hash_table_lookup(places, sp_row_axis(row, SP_AXIS_TICK)));
        for (guint category = 0; category < n_categories; category++)
            sp_chart_set(panel, category, place,
                         (SpChartPoint){.value = sp_row_value(row, first_column + category)});
    }
}

SpChart *sp_interval_chart(const SpResults *results, uint64_t interval, bool absolute,
                           GError **error)
{
    g_autoptr(GPtrArray) rows = rows_with_ticks(results);
    g_autoptr(GPtrArray) panels = sp_partition(rows, results->axes & ~SP_AXIS_BIT(SP_AXIS_TICK));
    g_autoptr(GPtrArray) ticks = sp_partition(rows, SP_AXIS_BIT(SP_AXIS_TICK));
    if (panels->len == 0 || panels->len > MOST_PANELS) {
        sp_fail(error,
                "a chart over time has a panel for each job and CPU, from 1 to %d, and this would "
                "have %u; "
                "use --merge-cpus, -C or --where",
                MOST_PANELS, panels->len);
        return NULL;
    }
    if ((uint64_t)ticks->len * panels->len > MOST_STACKS) {
        sp_fail(error, "a chart over time holds %d intervals; give a longer --interval",
                MOST_STACKS);
        return NULL;
    }

    bool is_cut_short = false;
    for (guint i = 0; i < rows->len; i++)
        is_cut_short |= !sp_row_is_sound(rows->pdata[i], SP_FROM_PROFILES);
    bool names_job = sp_count_parts(rows, sp_outer_axes(results)) > 1;
    guint n_categories = sp_results_width(results) / 2;
    const SpRow *first = rows->pdata[0];
    g_autofree char *title = panel_title(first, names_job);
    SpChartLabels labels = {
        .value = title,
        .unit = unit_of(first, absolute),
        .category = "Tick",
        .note = is_cut_short ? "Only a part of some run could be read." : NULL,
    };
    SpChart *chart = sp_chart_new(SP_CHART_STACKED, &labels);
    for (guint category = 0; category < n_categories; category++)
        sp_chart_add_series(chart, sp_results_measure(results, category)->subject);
    g_autoptr(GHashTable) places = add_intervals(chart, ticks, interval);
    for (guint i = 0; i < panels->len; i++) {
        const GPtrArray *its_rows = panels->pdata[i];
        g_autofree char *name = panel_title(its_rows->pdata[0], names_job);
        SpChart *panel =
            i ? sp_chart_add_panel(chart, name, unit_of(its_rows->pdata[0], absolute)) : chart;
        fill_panel(panel, its_rows, places, absolute ? 0 : n_categories, n_categories);
    }
    return chart;
}

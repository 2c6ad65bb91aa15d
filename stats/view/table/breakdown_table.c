#include "stats/view/table/breakdown_table.h"

#include <math.h>

#include "stats/view/table/results_table.h"

#define MOST_NAMED_RUNS 3

static guint count_categories(const SpResults *results)
{
    guint total = 0;
    while (sp_results_measure(results, total)->family != SP_FAMILY_TOTAL)
        total++;
    return total / 2;
}

static SpValue total_of(const SpResults *results, const SpRow *row)
{
    return sp_row_value(row, 2 * count_categories(results));
}

/* A group keeps its row even if it is empty, as it has a status to show. */
static bool is_shown(const SpResults *results, const SpRow *row)
{
    return results->is_grouped || results->baseline || !sp_value_is_absent(total_of(results, row));
}

static void add_key_columns(SpTable *table, const SpResults *results)
{
    for (guint axis = SP_AXIS_CPU; axis < SP_AXES; axis++) {
        if (sp_results_has_axis(results, axis))
            sp_table_add_column(table, sp_axis_name(results->jobs, axis),
                                axis == SP_AXIS_CPU ? SP_COLUMN_TEXT : SP_COLUMN_NUMBER);
    }
    if (results->is_grouped || results->baseline)
        sp_table_add_column(table, "status", SP_COLUMN_TEXT);
    if (results->is_grouped)
        sp_table_add_column(table, "n", SP_COLUMN_NUMBER);
}

static void add_key_cells(SpTable *table, const SpResults *results, const SpRow *row)
{
    for (guint axis = SP_AXIS_CPU; axis < SP_AXES; axis++)
        sp_table_add_axis_value(table, results, row, axis);
    if (results->is_grouped || results->baseline)
        sp_table_add_status(table, row);
    if (results->is_grouped)
        sp_table_add_value(table, sp_value_integer(row->n));
}

static bool has_cost(const SpResults *results, guint category)
{
    for (guint i = 0; i < results->rows->len; i++) {
        if (fabs(sp_value_to_double(sp_row_value(sp_results_row(results, i), category))) > 0)
            return true;
    }
    return false;
}

static void add_unit(SpTable *table, const SpResults *results, const SpRow *row)
{
    const char *unit = results->baseline ? SP_RATIO_UNIT : row->record->metric.unit;
    bool is_whole = sp_row_is_sound(row, SP_FROM_PROFILES);
    if (sp_value_is_absent(total_of(results, row)))
        sp_table_add_text(table, NULL);
    else
        sp_table_add_printf(table, "%s%s", unit, is_whole ? "" : " (incomplete)");
    sp_table_set_tone(table, is_whole ? SP_TONE_DIM : SP_TONE_WARN);
}

SpTable *sp_breakdown_table(const SpResults *results, SpBreakdownLook look)
{
    guint count = count_categories(results);
    g_autofree bool *used = g_new(bool, count + 1);
    SpTable *table = sp_table_new();
    if (!look.omits_job)
        sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    add_key_columns(table, results);
    for (guint category = 0; category < count; category++) {
        used[category] = !look.omits_zeros || has_cost(results, category);
        if (used[category])
            sp_table_add_column(table, sp_results_measure(results, category)->subject,
                                SP_COLUMN_PERCENT);
    }
    sp_table_add_column(table, "total", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "unit", SP_COLUMN_TEXT);

    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        if (!is_shown(results, row))
            continue;
        if (!look.omits_job)
            sp_table_add_text(table, row->name);
        add_key_cells(table, results, row);
        for (guint category = 0; category < count; category++) {
            if (used[category])
                sp_table_add_value(table, sp_row_value(row, count + category));
        }
        sp_table_add_value(table, total_of(results, row));
        add_unit(table, results, row);
    }
    return table;
}

typedef struct {
    const SpResults *results;
    const SpRow *row;
    const char *sort;
} Order;

static int compare_categories(const void *a, const void *b, void *data)
{
    const Order *order = data;
    guint x = *(const guint *)a;
    guint y = *(const guint *)b;
    if (g_str_equal(order->sort, "name"))
        return strcmp(sp_results_measure(order->results, x)->name,
                      sp_results_measure(order->results, y)->name);
    return sp_value_compare(sp_row_value(order->row, y), sp_row_value(order->row, x));
}

static void add_metric_cells(SpTable *table, const SpResults *results, const SpRow *row,
                             guint category)
{
    guint count = count_categories(results);
    for (guint column = category; column < sp_results_width(results);) {
        sp_table_add_value(table, sp_row_value(row, column));
        if (results->is_grouped)
            sp_table_add_value(table, sp_row_sd(row, column));
        column += column < count ? 2 * count + 1 : count; /* past the shares and the total */
    }
}

static void add_data_rows(SpTable *table, const SpResults *results, const SpRow *row,
                          const char *sort)
{
    guint count = count_categories(results);
    g_autoptr(GArray) categories = g_array_new(false, false, sizeof(guint));
    for (guint category = 0; category < count; category++)
        g_array_append_val(categories, category);
    if (sort)
        g_array_sort_with_data(categories, compare_categories, &(Order){results, row, sort});
    for (guint i = 0; i < count; i++) {
        guint category = g_array_index(categories, guint, i);
        sp_table_add_row_name(table, results, row);
        add_key_cells(table, results, row);
        sp_table_add_text(table, sp_results_measure(results, category)->subject);
        sp_table_add_value(table, sp_row_value(row, category));
        sp_table_add_value(table, sp_row_value(row, count + category));
        if (results->is_grouped) {
            sp_table_add_value(table, sp_row_sd(row, category));
            sp_table_add_value(table, sp_row_sd(row, count + category));
        }
        if (sp_results_width(results) > 2 * count + 1)
            add_metric_cells(table, results, row, category);
    }
}

SpTable *sp_breakdown_data(const SpResults *results, char *const *metrics, const char *sort)
{
    SpTable *table = sp_table_new();
    sp_table_add_name_columns(table, results);
    add_key_columns(table, results);
    sp_table_add_column(table, "category", SP_COLUMN_TEXT);
    sp_table_add_column(table, "value", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "percent", SP_COLUMN_PERCENT);
    if (results->is_grouped) {
        sp_table_add_column(table, "value_sd", SP_COLUMN_NUMBER);
        sp_table_add_column(table, "percent_sd", SP_COLUMN_PERCENT);
    }
    for (char *const *metric = metrics; metric && *metric; metric++) {
        g_autofree char *spread = g_strconcat(*metric, "_sd", NULL);
        sp_table_add_column(table, *metric, SP_COLUMN_NUMBER);
        if (results->is_grouped)
            sp_table_add_column(table, spread, SP_COLUMN_NUMBER);
    }
    for (guint i = 0; i < results->rows->len; i++) {
        if (is_shown(results, sp_results_row(results, i)))
            add_data_rows(table, results, sp_results_row(results, i), sort);
    }
    return table;
}

char *sp_breakdown_footer(const SpResults *results)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < results->rows->len; i++)
        sp_row_list_runs(sp_results_row(results, i), runs);
    GString *text = g_string_new("Ticks " SP_UNTRACED_SYMBOL ", and in no total:");
    guint count = 0;
    for (guint i = 0; i < runs->len; i++) {
        const SpRow *run = runs->pdata[i];
        const char *cpu = sp_row_axis(run, SP_AXIS_CPU);
        if (run->record->untraced && ++count <= MOST_NAMED_RUNS)
            g_string_append_printf(text, "%s %" G_GINT64_FORMAT " in %s%s%s", count > 1 ? ";" : "",
                                   run->record->untraced, run->name, *cpu ? ", " : "", cpu);
    }
    if (count > MOST_NAMED_RUNS)
        g_string_append_printf(text, "; some in %u more", count - MOST_NAMED_RUNS);
    return g_string_free(text, count == 0);
}

SpResults *sp_breakdown_shares(SpResults *results)
{
    guint count = count_categories(results);
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    for (guint column = count; column < 2 * count; column++)
        g_array_append_val(columns, column);
    SpResults *shares = sp_results_select(results, columns);
    for (guint column = 0; column < count; column++)
        sp_measure_at(shares->measures, column)->name = sp_results_measure(shares, column)->subject;
    return shares;
}

#include "stats/measure/arrange.h"

#include <math.h>

#include "util/text.h"

#define PERCENT 100

bool sp_find_column(const SpResults *results, const char *flag, const char *name, guint *column,
                    GError **error)
{
    g_autofree const char **names = g_new0(const char *, sp_results_width(results) + 1);
    for (*column = 0; *column < sp_results_width(results); ++*column) {
        names[*column] = sp_results_measure(results, *column)->name;
        if (g_str_equal(names[*column], name))
            return true;
    }
    g_autofree char *advice = sp_suggest(name, names);
    return sp_fail(error, "%s: there is no column '%s'; %s", flag, name, advice);
}

typedef struct {
    guint column;
    int sign;
    const SpBaselineRule *unranked; /* the rows that have no say; may be NULL */
} Order;

static bool is_blank(const SpRow *row, const Order *order)
{
    return isnan(sp_value_to_double(sp_row_value(row, order->column))) ||
           (order->unranked && sp_row_is_baseline(row, order->unranked));
}

static int compare_rows(const void *left, const void *right, void *data)
{
    const Order *order = data;
    const SpRow *a = *(const SpRow *const *)left;
    const SpRow *b = *(const SpRow *const *)right;
    if (is_blank(a, order) || is_blank(b, order))
        return is_blank(a, order) - is_blank(b, order);
    return order->sign *
           sp_value_compare(sp_row_value(a, order->column), sp_row_value(b, order->column));
}

/* Where each group has a baseline of its own, their ratios of 1 must not settle the groups' order.
 */
static bool has_several_baselines(const SpResults *results, const SpBaselineRule *rule)
{
    if (!results->baseline || !sp_results_has_axis(results, rule->axis))
        return false;
    guint count = 0;
    for (guint i = 0; i < results->rows->len; i++)
        count += sp_row_is_baseline(sp_results_row(results, i), rule);
    return count > 1;
}

SpResults *sp_sort_rows(SpResults *results, guint column, bool falling, const SpBaselineRule *rule)
{
    SpResults *sorted = sp_results_copy(results);
    Order order = {column, falling ? -1 : 1, has_several_baselines(results, rule) ? rule : NULL};
    g_ptr_array_sort_with_data(sorted->rows, compare_rows, &order);
    return sorted;
}

/* NaN if a part is absent. */
static double total_of(const SpResults *parts, const SpRow *row, SpNotes *notes)
{
    double total = 0;
    for (guint column = 0; column < sp_results_width(parts); column++) {
        SpValue value = sp_row_value(row, column);
        if (sp_value_is_absent(value) && row->status == SP_RUN_OK)
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "'%s' has no %s, so its stack has no total; if gem5 left out a zero, use "
                         "default(NAME, 0)",
                         row->name, sp_results_measure(parts, column)->name);
        total += sp_value_to_double(value);
    }
    return total;
}

static SpValue scaled(SpValue value, double whole, double total)
{
    if (sp_value_is_absent(value) || !isfinite(total) || total == 0)
        return SP_ABSENT;
    return sp_value_real(whole * sp_value_to_double(value) / total);
}

static void scale_row(SpRow *row, double whole, double total)
{
    for (guint i = 0; i < row->n_cells; i++) {
        row->values[i] = scaled(row->values[i], whole, total);
        if (row->sds)
            row->sds[i] = scaled(row->sds[i], whole, fabs(total));
    }
}

static void set_unit(SpResults *parts, const char *unit)
{
    for (guint column = 0; column < sp_results_width(parts); column++)
        sp_measure_at(parts->measures, column)->unit = unit;
}

SpResults *sp_shares_of_stacks(SpResults *results, const GArray *columns, SpAxes axes,
                               SpNotes *notes)
{
    SpResults *parts = sp_results_select(results, columns);
    g_autoptr(GPtrArray) stacks = sp_partition(parts->rows, axes);
    for (guint i = 0; i < stacks->len; i++) {
        const GPtrArray *rows = stacks->pdata[i];
        double total = 0;
        for (guint j = 0; j < rows->len; j++)
            total += total_of(parts, rows->pdata[j], notes);
        for (guint j = 0; j < rows->len; j++)
            scale_row(rows->pdata[j], PERCENT, total);
    }
    set_unit(parts, "%");
    return parts;
}

SpResults *sp_normalize_stacks(SpResults *results, const GArray *columns,
                               const SpBaselineRule *rule, bool as_percent, SpNotes *notes,
                               GError **error)
{
    g_autoptr(SpResults) parts = sp_results_select(results, columns);
    g_autoptr(GPtrArray) baselines = sp_find_baselines(parts, rule, error);
    if (!baselines)
        return NULL;
    /* The usual step says which rows have a baseline, and why the others don't. */
    g_auto(SpNotes) of_parts = {0};
    g_autoptr(SpResults) one_by_one = sp_normalize(results, rule, &of_parts, NULL);
    SpResults *ratios = sp_results_select(one_by_one, columns);
    g_autoptr(GArray) cells = sp_new_cells();
    for (guint i = 0; i < ratios->rows->len; i++) {
        SpRow *row = sp_results_row(ratios, i);
        if (row->status != SP_RUN_OK) {
            if (sp_results_row(parts, i)->status == SP_RUN_OK)
                sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                             "'%s' has no stack, as it has no sound baseline", row->name);
            continue;
        }
        sp_row_list_cells(sp_results_row(parts, i), cells);
        sp_row_take_cells(row, cells);
        scale_row(row, as_percent ? PERCENT : 1, total_of(parts, baselines->pdata[i], notes));
    }
    set_unit(ratios, as_percent ? "%" : SP_RATIO_UNIT);
    return ratios;
}

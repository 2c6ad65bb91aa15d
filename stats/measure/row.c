#include "stats/measure/row.h"

#define DENSE_ROW 8 /* columns for each cell */

GArray *sp_new_cells(void)
{
    return g_array_new(false, false, sizeof(SpNewCell));
}

static int compare_cells(const void *a, const void *b)
{
    guint x = ((const SpNewCell *)a)->column;
    guint y = ((const SpNewCell *)b)->column;
    return (x > y) - (x < y);
}

/* Stable. A row of every stat has about a cell for each column, and so is sorted by counting. */
static void sort_cells(GArray *cells, guint last_column)
{
    if (last_column / DENSE_ROW > cells->len) {
        g_array_sort(cells, compare_cells);
        return;
    }
    SpNewCell *sorted = (SpNewCell *)(void *)cells->data;
    g_autofree SpNewCell *all = g_memdup2(sorted, cells->len * sizeof *all);
    g_autofree guint *starts = g_new0(guint, (size_t)last_column + 2);
    for (guint i = 0; i < cells->len; i++)
        starts[all[i].column + 1]++;
    for (guint column = 0; column < last_column; column++)
        starts[column + 1] += starts[column];
    for (guint i = 0; i < cells->len; i++)
        sorted[starts[all[i].column]++] = all[i];
}

static void free_cells(SpRow *row)
{
    g_free(row->columns);
    g_free(row->values);
    g_free(row->sds);
}

void sp_row_list_cells(const SpRow *row, GArray *cells)
{
    for (guint i = 0; i < row->n_cells; i++)
        sp_new_cells_add(cells, row->columns[i], row->values[i],
                         row->sds ? row->sds[i] : SP_ABSENT);
}

static void take_cells(SpRow *row, GArray *cells, bool adds)
{
    sp_row_list_cells(row, cells);
    const SpNewCell *all = (const SpNewCell *)(void *)cells->data;
    bool is_sorted = true;
    bool has_sds = false;
    guint last_column = 0;
    for (guint i = 0; i < cells->len; i++) {
        is_sorted &= last_column <= all[i].column;
        last_column = MAX(last_column, all[i].column);
        has_sds |= !sp_value_is_absent(all[i].sd);
    }
    if (!is_sorted)
        sort_cells(cells, last_column);

    free_cells(row);
    row->columns = g_new(guint, cells->len);
    row->values = g_new(SpValue, cells->len);
    row->sds = has_sds ? g_new(SpValue, cells->len) : NULL;
    guint count = 0;
    for (guint i = 0; i < cells->len; i++) {
        if (count && row->columns[count - 1] == all[i].column) {
            if (adds)
                row->values[count - 1] = sp_value_add(row->values[count - 1], all[i].value);
            continue;
        }
        if (has_sds)
            row->sds[count] = all[i].sd;
        row->columns[count] = all[i].column;
        row->values[count++] = all[i].value;
    }
    row->n_cells = count;
    g_array_set_size(cells, 0);
}

void sp_row_take_cells(SpRow *row, GArray *cells)
{
    take_cells(row, cells, false);
}

void sp_row_add_cells(SpRow *row, GArray *cells)
{
    take_cells(row, cells, true);
}

static SpValue find_in(const SpValue *cells, const SpRow *row, guint column)
{
    guint low = 0;
    guint high = MIN(row->n_cells, column + 1);
    if (high && row->columns[high - 1] == column) /* as in any row without gaps */
        low = high - 1;
    while (low + 1 < high) {
        guint middle = low + (high - low) / 2;
        *(row->columns[middle] <= column ? &low : &high) = middle;
    }
    return cells && high && row->columns[low] == column ? cells[low] : SP_ABSENT;
}

SpValue sp_row_value(const SpRow *row, guint column)
{
    return find_in(row->values, row, column);
}

SpValue sp_row_sd(const SpRow *row, guint column)
{
    return find_in(row->sds, row, column);
}

const char *sp_row_axis(const SpRow *row, guint axis)
{
    if (axis < SP_MAX_AXES)
        return sp_job_value(row->job, axis);
    const char *value = axis < SP_AXIS_DUMP ? row->name : row->inner[axis - SP_AXIS_DUMP];
    return value ? value : "";
}

char *sp_row_label(const SpRow *row, SpAxes axes)
{
    GString *label = g_string_new(axes & SP_JOB_SET_AXES ? "" : "all");
    const char *separator = "";
    for (guint axis = 0; axis < row->job->n_values; axis++) {
        if (axes & SP_AXIS_BIT(axis)) {
            g_string_append_printf(label, "%s%s", separator, sp_job_value(row->job, axis));
            separator = ":";
        }
    }
    return g_string_free(label, false);
}

const char *sp_row_status(const SpRow *row)
{
    return row->is_partial ? "partial" : sp_run_status_name(row->status);
}

/* NOLINTNEXTLINE(misc-no-recursion): groups nest only as deep as there are steps. */
void sp_row_list_runs(const SpRow *row, GPtrArray *runs)
{
    if (!row->members)
        g_ptr_array_add(runs, (SpRow *)row);
    for (guint i = 0; row->members && i < row->members->len; i++)
        sp_row_list_runs(row->members->pdata[i], runs);
}

void sp_row_free(SpRow *row)
{
    free_cells(row);
    g_clear_pointer(&row->members, g_ptr_array_unref);
    g_free(row->name);
    g_free(row);
}

#include "stats/view/chart/plot_places.h"

#include "stats/view/chart/job_labels.h"
#include "util/intern.h"
#include "util/text.h"

typedef struct {
    const SpPlotPlan *plan;
    const GArray *axes;
    const GPtrArray *stat_names;
    guint n_columns;
    SpStrings *seen; /* each axis's values as they first come; empty for one in natural order */
    uint32_t *ranks; /* by cell and axis, where the rows were sorted; else NULL */
} Cells;

static const char *value_of(const Cells *cells, size_t cell, guint index)
{
    guint axis = sp_plot_nth(cells->axes, index);
    if (axis == SP_AXIS_STAT)
        return cells->stat_names->pdata[cell % cells->n_columns];
    return sp_row_axis(sp_results_row(cells->plan->results, (guint)(cell / cells->n_columns)),
                       axis);
}

static bool keeps_order(const SpJobSet *jobs, guint axis)
{
    return axis < SP_MAX_AXES ? sp_axis_keeps_order(jobs, axis) : axis != SP_AXIS_DUMP;
}

static int compare_on(const Cells *cells, size_t a, size_t b, guint index)
{
    const char *x = value_of(cells, a, index);
    const char *y = value_of(cells, b, index);
    const SpStrings *seen = &cells->seen[index];
    if (g_str_equal(x, y))
        return 0;
    guint n_axes = cells->axes->len;
    if (cells->ranks)
        return cells->ranks[a * n_axes + index] < cells->ranks[b * n_axes + index] ? -1 : 1;
    if (seen->count)
        return sp_strings_find(seen, sp_span_of(x)) < sp_strings_find(seen, sp_span_of(y)) ? -1 : 1;
    int order = sp_natural_compare(x, y);
    return order ? order : strcmp(x, y);
}

static int compare_cells(const void *a, const void *b, void *data)
{
    const Cells *cells = data;
    int order = 0;
    for (guint i = 0; i < cells->axes->len && order == 0; i++)
        order = compare_on(cells, *(const size_t *)a, *(const size_t *)b, i);
    return order;
}

static const char **values_of(const Cells *cells, size_t cell)
{
    const char **values = g_new0(const char *, cells->axes->len + 1);
    for (guint i = 0; i < cells->axes->len; i++)
        values[i] = value_of(cells, cell, i);
    return values;
}

/* Each group comes where its first row does, and so does each place inside it. */
static void rank_by_arrival(Cells *cells, size_t count)
{
    guint n_axes = cells->axes->len;
    g_auto(SpStrings) starts = {0};
    g_autoptr(GString) start = g_string_new(NULL);
    cells->ranks = g_new(uint32_t, count * n_axes);
    for (size_t cell = 0; cell < count; cell++) {
        g_string_truncate(start, 0);
        for (guint i = 0; i < n_axes; i++) {
            const char *value = value_of(cells, cell, i);
            g_string_append_printf(start, "%zu:%s", strlen(value), value);
            cells->ranks[cell * n_axes + i] = sp_strings_add(&starts, sp_span_of(start->str));
        }
    }
}

static size_t *sort_cells(Cells *cells, size_t count)
{
    if (cells->plan->is_sorted && cells->axes == cells->plan->x)
        rank_by_arrival(cells, count);
    for (guint i = 0; i < cells->axes->len; i++) {
        if (!keeps_order(cells->plan->results->jobs, sp_plot_nth(cells->axes, i)))
            continue;
        for (size_t cell = 0; cell < count; cell++)
            sp_strings_add(&cells->seen[i], sp_span_of(value_of(cells, cell, i)));
    }
    size_t *order = g_new(size_t, count);
    for (size_t cell = 0; cell < count; cell++)
        order[cell] = cell;
    g_qsort_with_data(order, (int)count, sizeof *order, compare_cells, cells);
    return order;
}

SpPlotPlaces sp_plot_places_new(const SpPlotPlan *plan, const GArray *axes,
                                const GPtrArray *stat_names)
{
    guint n_columns = sp_plot_lists(axes, SP_AXIS_STAT) ? plan->columns->len : 1;
    size_t count = (size_t)plan->results->rows->len * n_columns;
    Cells cells = {plan, axes, stat_names, n_columns, g_new0(SpStrings, axes->len), NULL};
    SpPlotPlaces result = {g_ptr_array_new_with_free_func(g_free), n_columns, g_new(guint, count)};
    g_autofree size_t *order = sort_cells(&cells, count);
    for (size_t i = 0; i < count; i++) {
        if (sp_plot_lists_only(axes, SP_AXIS_DUMP) && !*value_of(&cells, order[i], 0)) {
            result.of_cells[order[i]] = SP_NO_PLACE;
            continue;
        }
        if (result.places->len == 0 || compare_cells(&order[i - 1], &order[i], &cells) != 0)
            g_ptr_array_add(result.places, (void *)values_of(&cells, order[i]));
        result.of_cells[order[i]] = result.places->len - 1;
    }
    for (guint i = 0; i < axes->len; i++)
        sp_strings_clear(&cells.seen[i]);
    g_free(cells.seen);
    g_free(cells.ranks);
    return result;
}

void sp_plot_places_clear(SpPlotPlaces *places)
{
    g_clear_pointer(&places->places, g_ptr_array_unref);
    g_clear_pointer(&places->of_cells, g_free);
}

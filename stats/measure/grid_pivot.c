#include "stats/measure/grid_pivot.h"

#include "stats/measure/grid_groups.h"
#include "util/intern.h"
#include "util/text.h"

typedef struct {
    SpStatGrid *grid;
    guint axis;
    guint n_stats;
    SpStrings values; /* of the axis, in the order of the columns */
} Pivot;

static guint count_distinct(const SpStatGrid *grid, uint64_t axes)
{
    g_autoptr(GPtrArray) groups = sp_rows_partition(grid->rows, axes);
    return groups->len;
}

/* An axis from config.ini that only restates the pivot would give each value a row of its own. */
static uint64_t row_axes(const SpStatGrid *grid, guint pivot)
{
    if (pivot >= SP_MAX_AXES)
        return pivot == SP_AXIS_JOB ? 0 : grid->axes;
    uint64_t pivot_bit = UINT64_C(1) << pivot;
    uint64_t axes = grid->axes & ~pivot_bit;
    for (guint axis = 0; axis < grid->jobs->axes->len; axis++) {
        uint64_t bit = UINT64_C(1) << axis;
        if ((axes & bit) && sp_job_set_axis(grid->jobs, axis)->config_key &&
            count_distinct(grid, bit) > 1 &&
            count_distinct(grid, bit | pivot_bit) == count_distinct(grid, pivot_bit))
            axes &= ~bit;
    }
    return axes;
}

/* A run without dumps has no column of its own. */
static bool has_column(const Pivot *pivot, const SpGridRow *row)
{
    return pivot->axis != SP_AXIS_DUMP || *row->dump;
}

/* In a job file's order, or else in natural order. */
static void list_values(Pivot *pivot)
{
    const SpJobSet *jobs = pivot->grid->jobs;
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < pivot->grid->rows->len; i++) {
        const SpGridRow *row = sp_grid_row(pivot->grid, i);
        if (has_column(pivot, row))
            g_ptr_array_add(values, (char *)sp_grid_row_value(row, pivot->axis));
    }
    bool is_config = pivot->axis < SP_MAX_AXES && sp_job_set_axis(jobs, pivot->axis)->config_key;
    if (is_config || !sp_job_set_setting(jobs, "groups"))
        sp_natural_sort(values);
    for (guint i = 0; i < values->len; i++)
        sp_strings_add(&pivot->values, sp_span_of(values->pdata[i]));
}

static void spread_columns(const Pivot *pivot)
{
    static const char *const fixed[] = {"", "job", "status", "dump", "n", NULL};
    SpStatGrid *grid = pivot->grid;
    for (guint stat = 0; stat < pivot->n_stats; stat++) {
        for (uint32_t i = 0; i < pivot->values.count; i++) {
            SpGridColumn column = *sp_grid_column(grid, stat);
            const char *value = sp_strings_text(&pivot->values, i);
            g_autofree char *full = g_strconcat(column.name, "@", value, NULL);
            bool is_plain = pivot->n_stats == 1 && !g_strv_contains(fixed, value);
            column.name = g_string_chunk_insert(grid->names, is_plain ? value : full);
            g_array_append_val(grid->columns, column);
        }
    }
    g_array_remove_range(grid->columns, 0, pivot->n_stats);
}

static bool fill_row(const Pivot *pivot, SpGridRow *row, const GPtrArray *members, GError **error)
{
    g_autofree const SpGridRow **owners = g_new0(const SpGridRow *, pivot->values.count);
    for (guint i = 0; i < members->len; i++) {
        const SpGridRow *member = members->pdata[i];
        row->status = MAX(row->status, member->status);
        row->is_partial |= member->is_partial;
        if (member->n && (row->n == 0 || member->n < row->n))
            row->n = member->n;
        if (!has_column(pivot, member))
            continue;

        const char *value = sp_grid_row_value(member, pivot->axis);
        uint32_t place = sp_strings_find(&pivot->values, sp_span_of(value));
        if (owners[place])
            return sp_fail(error,
                           "--pivot: both '%s' and '%s' belong in one cell; tell them apart with "
                           "another axis, or collapse them with --group-by",
                           owners[place]->name, member->name);
        owners[place] = member;
        for (guint stat = 0; stat < pivot->n_stats; stat++) {
            row->values[stat * pivot->values.count + place] = member->values[stat];
            row->sds[stat * pivot->values.count + place] = member->sds[stat];
        }
    }
    if (row->n && row->status != SP_RUN_OK) {
        row->status = SP_RUN_OK;
        row->is_partial = true;
    }
    return true;
}

static bool add_rows(const Pivot *pivot, const GPtrArray *rows, GError **error)
{
    SpStatGrid *grid = pivot->grid;
    bool of_dumps = pivot->axis == SP_AXIS_DUMP;
    g_autoptr(GPtrArray) families =
        of_dumps ? sp_rows_by_member(rows) : sp_rows_partition(rows, grid->axes);
    for (guint i = 0; i < families->len; i++) {
        const GPtrArray *family = families->pdata[i];
        const SpGridRow *first = family->pdata[0];
        if (of_dumps) {
            if (!fill_row(pivot, sp_grid_add_row(grid, first->name, first->job, ""), family, error))
                return false;
            continue;
        }
        g_autofree char *name = sp_grid_row_label(first, grid->axes);
        g_autoptr(GPtrArray) dumps = sp_rows_by_dump(family);
        for (guint j = 0; j < dumps->len; j++) {
            const GPtrArray *members = dumps->pdata[j];
            const char *dump = ((const SpGridRow *)members->pdata[0])->dump;
            if (!fill_row(pivot, sp_grid_add_row(grid, name, first->job, dump), members, error))
                return false;
        }
    }
    return true;
}

bool sp_grid_pivot(SpStatGrid *grid, guint axis, GError **error)
{
    Pivot pivot = {grid, axis, grid->columns->len, {0}};
    list_values(&pivot);
    spread_columns(&pivot);
    grid->axes = row_axes(grid, axis);
    grid->has_dumps &= axis != SP_AXIS_DUMP;

    g_autoptr(GPtrArray) rows = sp_grid_take_rows(grid);
    bool pivoted = add_rows(&pivot, rows, error);
    sp_strings_clear(&pivot.values);
    return pivoted;
}

#include "stats/measure/stat_grid.h"

static void free_row(void *data)
{
    SpGridRow *row = data;
    g_free(row->name);
    g_free(row->dump);
    g_free(row->values);
    g_free(row->sds);
    g_free(row);
}

SpStatGrid *sp_grid_new(const SpJobSet *jobs)
{
    SpStatGrid *grid = g_new0(SpStatGrid, 1);
    grid->jobs = jobs;
    for (guint axis = 0; axis < jobs->axes->len; axis++)
        grid->axes |= UINT64_C(1) << axis;
    grid->columns = g_array_new(false, false, sizeof(SpGridColumn));
    grid->rows = g_ptr_array_new_with_free_func(free_row);
    grid->names = g_string_chunk_new(0);
    return grid;
}

void sp_grid_free(SpStatGrid *grid)
{
    if (!grid)
        return;
    g_array_unref(grid->columns);
    g_ptr_array_unref(grid->rows);
    g_string_chunk_free(grid->names);
    g_free(grid->baseline);
    g_free(grid);
}

SpGridRow *sp_grid_add_row(SpStatGrid *grid, const char *name, const SpJob *job, const char *dump)
{
    SpGridRow *row = g_new(SpGridRow, 1);
    *row = (SpGridRow){
        .name = g_strdup(name),
        .job = job,
        .dump = g_strdup(dump),
        .values = g_new0(SpValue, grid->columns->len),
        .sds = g_new0(SpValue, grid->columns->len),
    };
    g_ptr_array_add(grid->rows, row);
    return row;
}

GPtrArray *sp_grid_take_rows(SpStatGrid *grid)
{
    GPtrArray *rows = grid->rows;
    grid->rows = g_ptr_array_new_with_free_func(free_row);
    return rows;
}

uint64_t sp_grid_name_axes(const SpStatGrid *grid)
{
    uint64_t axes = 0;
    for (guint axis = 0; axis < grid->jobs->axes->len; axis++)
        axes |= (uint64_t)!sp_job_set_axis(grid->jobs, axis)->config_key << axis;
    return axes & grid->axes;
}

bool sp_grid_find_axis(const SpStatGrid *grid, const char *name, guint *axis, GError **error)
{
    if (sp_job_set_find_axis(grid->jobs, name, axis, NULL))
        return sp_grid_has_axis(grid, *axis) ||
               sp_fail(error, "the axis '%s' was collapsed; name it in --group-by to keep it",
                       name);
    *axis = g_str_equal(name, "job") ? SP_AXIS_JOB : SP_AXIS_DUMP;
    if (g_str_equal(name, sp_grid_axis_name(grid, *axis)))
        return sp_grid_has_axis(grid, *axis) || sp_fail(error, "the axis 'dump' needs --dump all");
    return sp_job_set_find_axis(grid->jobs, name, axis, error);
}

const char *sp_grid_axis_name(const SpStatGrid *grid, guint axis)
{
    if (axis < SP_MAX_AXES)
        return sp_job_set_axis(grid->jobs, axis)->name;
    return axis == SP_AXIS_JOB ? "job" : "dump";
}

const char *sp_grid_row_value(const SpGridRow *row, guint axis)
{
    if (axis < SP_MAX_AXES)
        return sp_job_value(row->job, axis);
    return axis == SP_AXIS_JOB ? row->name : row->dump;
}

char *sp_grid_row_label(const SpGridRow *row, uint64_t axes)
{
    GString *label = g_string_new(axes ? "" : "all");
    const char *separator = "";
    for (guint axis = 0; axis < row->job->n_values; axis++) {
        if (axes >> axis & 1) {
            g_string_append_printf(label, "%s%s", separator, sp_job_value(row->job, axis));
            separator = ":";
        }
    }
    return g_string_free(label, false);
}

const char *sp_grid_row_status(const SpGridRow *row)
{
    return row->is_partial ? "partial" : sp_run_status_name(row->status);
}

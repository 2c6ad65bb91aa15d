/* The numbers of `stats`: a column for each stat, and a row for each job, dump or group. */
#pragma once

#include "jobs/job.h"
#include "stats/measure/run_status.h"
#include "util/value.h"

/* Two more axes, beside the job set's own. */
enum {
    SP_AXIS_JOB = SP_MAX_AXES,
    SP_AXIS_DUMP,
};

typedef struct {
    const char *name; /* both borrowed, from the request or from the grid's `names` */
    const char *unit; /* "" if it is not known */
    guint item;       /* of the request */
} SpGridColumn;

typedef struct {
    char *name;
    const SpJob *job; /* for a group, its first member: only the grid's `axes` hold for all */
    char *dump;       /* its number; "" unless the grid `has_dumps`, and for a run that has none */
    const char *dump_label; /* borrowed from the run; NULL if there is none, and for a group */

    SpRunStatus status; /* if it is not ok, every value is absent */
    guint n;            /* the members that the values come from; 1 for a job, 0 if not ok */
    bool is_partial;    /* it is ok, but a member was lost */

    SpValue *values; /* one for each column */
    SpValue *sds;    /* the same; absent without two members */

    const SpValue *operands; /* borrowed from the run; NULL unless it was read for weighing */
} SpGridRow;

typedef struct {
    const SpJobSet *jobs;
    uint64_t axes; /* a bit for each axis of `jobs` that was not collapsed */
    bool has_dumps;
    bool is_grouped;
    const char *summary; /* what made the groups' values, such as "geomean"; NULL if none did */
    char *baseline;      /* "AXIS=VALUE" if the values are ratios to that; else NULL */

    GArray *columns; /* of SpGridColumn */
    GPtrArray *rows; /* of SpGridRow, in job order */
    GStringChunk *names;
} SpStatGrid;

SpStatGrid *sp_grid_new(const SpJobSet *jobs);
void sp_grid_free(SpStatGrid *grid);

/* Appends a row of absent values. Add every column first. */
SpGridRow *sp_grid_add_row(SpStatGrid *grid, const char *name, const SpJob *job, const char *dump);

/* Takes the rows out of the grid, so that it can be filled again from them. */
GPtrArray *sp_grid_take_rows(SpStatGrid *grid);

static inline SpGridColumn *sp_grid_column(const SpStatGrid *grid, guint index)
{
    return &g_array_index(grid->columns, SpGridColumn, index);
}

static inline SpGridRow *sp_grid_row(const SpStatGrid *grid, guint index)
{
    return grid->rows->pdata[index];
}

static inline bool sp_grid_has_axis(const SpStatGrid *grid, guint axis)
{
    return axis < SP_MAX_AXES ? grid->axes >> axis & 1 : axis == SP_AXIS_JOB || grid->has_dumps;
}

/* Those of `axes` that come from the jobs' names, and not from config.ini. */
uint64_t sp_grid_name_axes(const SpStatGrid *grid);

/* An axis by name, "job" and "dump" included. It fails for one that was collapsed. */
bool sp_grid_find_axis(const SpStatGrid *grid, const char *name, guint *axis, GError **error);

const char *sp_grid_axis_name(const SpStatGrid *grid, guint axis);

/* A row's value on any such axis; "" if it has none. */
const char *sp_grid_row_value(const SpGridRow *row, guint axis);

/* A row's values on `axes`, as "o3:16kB", or "all" for no axes. The caller frees it. */
char *sp_grid_row_label(const SpGridRow *row, uint64_t axes);

/* The text of the `status` column: a run's status, or "partial". */
const char *sp_grid_row_status(const SpGridRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStatGrid, sp_grid_free)

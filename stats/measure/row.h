/* One row of a results table: a run, a part of one, or a group of other rows. */
#pragma once

#include "jobs/job.h"
#include "stats/measure/measures.h"
#include "stats/measure/run_record.h"
#include "stats/measure/run_status.h"

/* More axes, beside those of the job set. */
enum {
    SP_AXIS_JOB = SP_MAX_AXES, /* the row's name */
    SP_AXIS_UNNAMED,           /* what is left of the job's name without the axes not asked for */
    /* The inner axes divide one run into several rows. No step collapses them. */
    SP_AXIS_DUMP,
    SP_AXIS_CPU,
    SP_AXIS_TICK,
    SP_AXES,
};

/* A set of axes, with a bit for each. */
__extension__ typedef unsigned __int128 SpAxes;

#define SP_AXIS_BIT(axis) ((SpAxes)1 << (axis))
#define SP_JOB_SET_AXES (SP_AXIS_BIT(SP_AXIS_JOB) - 1)
#define SP_INNER_AXES (SP_AXIS_BIT(SP_AXES) - SP_AXIS_BIT(SP_AXIS_DUMP))

/* What is wrong with the values from one source. Zeroed, nothing is. */
typedef struct {
    const char *text; /* goes on from "the run": "has no profile" */
    const SpJob *job; /* the run that is to blame; NULL if it is the whole row */
    SpRunStatus status;
    bool is_unread; /* there was nothing to read, which is no damage */
} SpFault;

typedef struct {
    char *name;
    const SpJob *job;                          /* of a group: its first member's */
    const char *inner[SP_AXES - SP_AXIS_DUMP]; /* use sp_row_axis() */
    const char *dump_label;                    /* NULL if there is none, and for a group */

    SpFault faults[SP_SOURCES]; /* why its values can't be used, if it has any */
    SpFault doubts[SP_SOURCES]; /* why they stand for only a part of what was asked */
    /* sp_results_settle() sums those up in these two. */
    SpRunStatus status;
    bool is_partial;
    bool is_on_front; /* if the table `has_front` */
    guint n; /* the members that the values come from; 1 for a run, and 0 unless it is ok */

    /* The cells, by rising column. A row has only those that it has values for. */
    guint n_cells;
    guint *columns;
    SpValue *values;
    SpValue *sds; /* the spreads of a group; NULL if it has none */

    /* The rows that it was made from, sound or not; NULL for a run. */
    GPtrArray *members;
    guint n_absent; /* more members, which have no row for this dump or CPU */
    /* Both borrowed. A group has the record of its first sound member. */
    SpRunRecord *record;
    SpValue *operands; /* of the formulas; NULL unless weights or wider buckets need them */
} SpRow;

/* A cell on its way into a row. */
typedef struct {
    guint column;
    SpValue value;
    SpValue sd;
} SpNewCell;

/* An empty array of SpNewCell. */
GArray *sp_new_cells(void);

static inline void sp_new_cells_add(GArray *cells, guint column, SpValue value, SpValue sd)
{
    g_array_append_vals(cells, &(SpNewCell){column, value, sd}, 1);
}

/* Appends the cells that the row has. */
void sp_row_list_cells(const SpRow *row, GArray *cells);

/* Moves `cells`, in any order, into the row. Of several for one column, the first counts. */
void sp_row_take_cells(SpRow *row, GArray *cells);

/* The same, but several for one column add up, as the costs of a run's CPUs do. */
void sp_row_add_cells(SpRow *row, GArray *cells);

/* Absent where the row has no cell. */
SpValue sp_row_value(const SpRow *row, guint column);
SpValue sp_row_sd(const SpRow *row, guint column);

static inline bool sp_row_is_sound(const SpRow *row, SpSource source)
{
    return !row->faults[source].text;
}

/* Its value on any axis but SP_AXIS_UNNAMED; "" if it has none. */
const char *sp_row_axis(const SpRow *row, guint axis);

/* The table must keep `value`. */
static inline void sp_row_set_inner(SpRow *row, guint axis, const char *value)
{
    row->inner[axis - SP_AXIS_DUMP] = value;
}

/* Its values on those of `axes` that are the job set's, as "o3:16kB", or "all" for none.
 * The caller frees it. */
char *sp_row_label(const SpRow *row, SpAxes axes);

/* The text of the `status` column: a run's status, or "partial". */
const char *sp_row_status(const SpRow *row);

/* Appends the rows of the runs behind `row`. */
void sp_row_list_runs(const SpRow *row, GPtrArray *runs);

void sp_row_free(SpRow *row);

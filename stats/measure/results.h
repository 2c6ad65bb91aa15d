/* The one table under every command: a column for each measure, and a row for each run or group.
 *
 * Sources fill in a table of runs. Every later step takes a table and returns a new one, which
 * keeps the old one alive, so that a group can point to its members. */
#pragma once

#include "stats/measure/row.h"

#define SP_WEIGHTED_MEAN "weighted mean"

/* Reference counted. */
typedef struct SpResults {
    const SpJobSet *jobs; /* borrowed */
    SpMeasures *measures; /* both sides of a comparison share these */
    GPtrArray *rows;      /* of SpRow, in job order */

    SpAxes axes;             /* that hold for all of a row: not those that were collapsed */
    bool needs[SP_SOURCES];  /* the sources that a row's status is about */
    bool formulas_use_costs; /* so that values from the statistics rest on the profiles too */
    bool has_every_stat;     /* none was named, so gaps in one are worth no warning */
    bool
        meets_another_sweep; /* each row is held to its namesake there, and not to its neighbours */
    bool is_grouped;
    bool has_front;      /* sp_mark_pareto_front() has been through it */
    bool has_samples;    /* each value is the mean of the row's members, which are repeats */
    bool has_margins;    /* the spreads are half-widths of 95% intervals, not standard deviations */
    const char *summary; /* what made the groups' values, such as "geomean"; NULL if none did */
    const char *baseline; /* "AXIS=VALUE" if the values are ratios to that; else NULL */

    struct SpResults *parent;
    GPtrArray *records;
    GPtrArray *operands;
} SpResults;

/* A table without rows. It takes a reference to `measures`. */
SpResults *sp_results_new(const SpJobSet *jobs, SpMeasures *measures);

/* The same, but otherwise like `parent`. NULL `measures` are the parent's. */
SpResults *sp_results_derive(SpResults *parent, SpMeasures *measures);

SpResults *sp_results_ref(SpResults *results);
void sp_results_unref(SpResults *results);

/* For a list of steps: puts `next` in the place of `*results`. False if it is NULL. */
bool sp_results_advance(SpResults **results, SpResults *next);

/* Appends the row of a run, of which nothing has been read yet. */
SpRow *sp_results_add_run(SpResults *results, const SpJob *job);

/* Appends a row like `model`, but without its cells. */
SpRow *sp_results_add_like(SpResults *results, const SpRow *model);

/* Sets the row's status, and `is_partial`, from its faults and doubts. */
void sp_results_settle(const SpResults *results, SpRow *row);

/* Lets go of the tables between this one and that of the runs, unless its rows are groups, whose
 * members are in them. `results` may be NULL. */
void sp_results_forget_steps(SpResults *results);

/* A table whose rows may be changed without touching those of `results`. */
SpResults *sp_results_copy(SpResults *results);

/* Only these columns (an array of guint), in this order, and with the zeros that rows omit. */
SpResults *sp_results_select(SpResults *results, const GArray *columns);

static inline guint sp_results_width(const SpResults *results)
{
    return results->measures->list->len;
}

static inline const SpMeasure *sp_results_measure(const SpResults *results, guint column)
{
    return sp_measure_at(results->measures, column);
}

static inline SpRow *sp_results_row(const SpResults *results, guint index)
{
    return results->rows->pdata[index];
}

/* sp_row_value(), but 0 where the row omits a zero. */
SpValue sp_results_value(const SpResults *results, const SpRow *row, guint column);

static inline bool sp_results_has_axis(const SpResults *results, guint axis)
{
    return results->axes & SP_AXIS_BIT(axis);
}

/* Those of `axes` that come from the jobs' names, and not from config.ini. */
SpAxes sp_results_name_axes(const SpResults *results);

/* An axis by name: one of `jobs`, or else "job", "dump", "cpu" or "tick". */
bool sp_find_axis(const SpJobSet *jobs, const char *name, guint *axis, GError **error);
const char *sp_axis_name(const SpJobSet *jobs, guint axis);

/* Each fails for an axis that the table lacks, or has collapsed. */
bool sp_results_check_axis(const SpResults *results, guint axis, GError **error);
bool sp_results_find_axis(const SpResults *results, const char *name, guint *axis, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpResults, sp_results_unref)

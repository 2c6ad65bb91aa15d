/* The one way to tell which rows belong together, and to go through their values side by side.
 * Repeats, weights, groups, baselines, pivots and pairs all start here. */
#pragma once

#include "stats/measure/results.h"

/* Text that two rows share if they agree on `axes`. The caller frees it. */
char *sp_row_key(const SpRow *row, SpAxes axes);

/* The rows that agree on `axes`, as arrays of SpRow, in the order of their first rows. */
GPtrArray *sp_partition(const GPtrArray *rows, SpAxes axes);
guint sp_count_parts(const GPtrArray *rows, SpAxes axes);

/* The axes on which the rows of one job, or of one group, agree. */
static inline SpAxes sp_outer_axes(const SpResults *results)
{
    return results->axes & ~SP_INNER_AXES;
}

/* Visits each column from one source in which any of some rows has a cell:
 *
 *     g_auto(SpColumnWalk) walk = sp_column_walk(results, rows, count, SP_FROM_STATS);
 *     while (sp_column_walk_next(&walk))
 *         ...
 */
typedef struct {
    guint column;
    const SpMeasure *measure;
    SpValue *values; /* one for each row; the caller may reorder them */

    const SpMeasures *measures;
    const SpRow *const *rows;
    guint n_rows;
    SpSource source;
    guint *next_cells;
} SpColumnWalk;

SpColumnWalk sp_column_walk(const SpResults *results, const SpRow *const *rows, guint n_rows,
                            SpSource source);
bool sp_column_walk_next(SpColumnWalk *walk);
void sp_column_walk_clear(SpColumnWalk *walk);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpColumnWalk, sp_column_walk_clear)

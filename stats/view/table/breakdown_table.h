/* The categories of many runs as one table. The results have the columns of sp_study_breakdown().
 */
#pragma once

#include "stats/measure/results.h"
#include "stats/view/table/table.h"

typedef struct {
    bool omits_job;
    bool omits_zeros; /* the categories that are zero in every row */
} SpBreakdownLook;

/* For people: a column for each category's share. Runs without a profile have no row. */
SpTable *sp_breakdown_table(const SpResults *results, SpBreakdownLook look);

/* For programs: a row for each category of each row, and a column for each of `metrics` if
 * there are several (else it is NULL). `sort` is the text of --sort, or NULL. */
SpTable *sp_breakdown_data(const SpResults *results, char *const *metrics, const char *sort);

/* A footer that names the runs in which tracing was off; NULL if there are none. The caller frees
 * it. */
char *sp_breakdown_footer(const SpResults *results);

/* Only the shares, named by their categories, as for a pivot. */
SpResults *sp_breakdown_shares(SpResults *results);

/* A table of results as a table to print. */
#pragma once

#include "stats/measure/results.h"
#include "stats/view/table/table.h"

/* The columns are `job`, the axes, `status`, the inner axes, `n` and `dump_label` where the results
 * have those, and then the measures from `*first_measure` on (may be NULL), each followed by
 * NAME_sd if `with_sds`, and last `pareto` if the front was marked. */
SpTable *sp_results_table(const SpResults *results, bool with_sds, guint *first_measure);

/* People are spared the columns of spreads where no row has one. */
bool sp_results_show_sds(const SpResults *results, bool for_people);

/* The columns `job` and the job set's axes, and a row's cells in those. */
void sp_table_add_name_columns(SpTable *table, const SpResults *results);
void sp_table_add_row_name(SpTable *table, const SpResults *results, const SpRow *row);

/* Adds no cell if the results lack the axis. */
void sp_table_add_axis_value(SpTable *table, const SpResults *results, const SpRow *row,
                             guint axis);

void sp_table_add_status(SpTable *table, const SpRow *row);

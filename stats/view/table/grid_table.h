/* A grid of stats as a table. */
#pragma once

#include "stats/measure/stat_grid.h"
#include "stats/view/table/table.h"

/* The columns are `job`, the axes, `status`, `dump`, `dump_label` and `n` where the grid has those,
 * and then the stats from `*first_stat` on (may be NULL), each followed by NAME_sd if `with_sds`.
 */
SpTable *sp_grid_table(const SpStatGrid *grid, bool with_sds, guint *first_stat);

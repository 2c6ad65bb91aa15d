/* Spreads an axis of a grid over its columns. */
#pragma once

#include "stats/measure/stat_grid.h"

/* With one stat the columns are named VALUE, and with several STAT@VALUE. A row's `n` is that of
 * its smallest group. Two rows for one cell are an error. */
bool sp_grid_pivot(SpStatGrid *grid, guint axis, GError **error);

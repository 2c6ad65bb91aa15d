/* Spreads an axis of a table over its columns. */
#pragma once

#include "stats/measure/results.h"

/* With one measure the columns are named VALUE, and with several MEASURE@VALUE. A row's `n` is that
 * of its smallest group. Two rows for one cell are an error. */
SpResults *sp_pivot(SpResults *results, guint axis, GError **error);

/* The table of `stats --effects`. */
#pragma once

#include "stats/measure/effects.h"
#include "stats/view/table/table.h"

/* `columns` are from sp_find_effects(), on a table of `n_rows`. People are spared the pairs that
 * the sweep can't tell from other terms. */
SpTable *sp_effects_table(const GArray *columns, guint n_rows, bool for_people);

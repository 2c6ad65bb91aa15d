/* Turns each row of a grid into its ratio to a baseline row. */
#pragma once

#include "stats/measure/stat_grid.h"
#include "util/notes.h"

typedef struct {
    guint axis; /* a baseline has `value` on this axis, which may be the job or the dump */
    const char *value;
    uint64_t match; /* and agrees with the row on these, and on the dump */
} SpBaselineRule;

/* A row whose baseline is lacking or failed becomes missing. Several baselines are an error. */
bool sp_grid_normalize(SpStatGrid *grid, const SpBaselineRule *rule, SpNotes *notes,
                       GError **error);

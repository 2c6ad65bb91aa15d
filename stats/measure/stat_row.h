/* What was asked of one dump of a run's statistics. */
#pragma once

#include <glib.h>

#include "stats/measure/stat_dump.h"

/* A glob for every stat. It draws no warning about names that occur twice. */
#define SP_EVERY_STAT "**"

/* The strings belong to the request that the run was read for. */
typedef struct {
    const char
        *name; /* of the column: the name as typed, a label, or the stat that a glob matched */
    const char *unit;       /* "" if it is not known */
    const SpStatInfo *stat; /* the one stat that it shows; NULL for a formula, or if it is absent */
    guint item;             /* which of the request's names, globs and formulas it came from */
    SpValue value;
} SpStatCell;

typedef struct {
    size_t dump; /* from 1 */
    char *label; /* of the dump; NULL if it has none */
    bool cut;    /* the dump has no End line, so the row has no cells */

    /* In the order of the request. A name or a formula always has a cell, whose value may be
     * absent; a glob has one for each match, in the file's order. */
    SpStatCell *cells;
    size_t n_cells;

    SpValue *operands; /* what the formulas were computed from; NULL unless asked for */
    char **sources;    /* the real stats behind each cell, as text; NULL unless asked for */
} SpStatRow;

void sp_stat_row_clear(SpStatRow *row);

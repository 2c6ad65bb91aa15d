/* What was asked of one dump of a run's statistics. */
#pragma once

#include <glib.h>

#include "stats/measure/cell_samples.h"

/* A glob for every stat. It draws no warning about names that occur twice. */
#define SP_EVERY_STAT "**"

/* What is kept at most, so that a small compressed file can't exhaust memory. */
#define SP_MAX_STAT_COLUMNS 600000
#define SP_MAX_DUMP_ROWS 200000   /* of one run */
#define SP_MAX_DUMP_CELLS 6000000 /* in those */

/* The strings belong to the request that the run was read for. */
typedef struct {
    /* Of the column: the name as typed, a label, or the stat that a glob matched. */
    const char *name;
    const char *unit;       /* "" if it is not known */
    const SpStatInfo *stat; /* the one stat that it shows; NULL for a formula, or if it is absent */
    guint item;             /* which of the request's names, globs and formulas it came from */
    SpStatKind kind;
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

    /* For each cell of dumps that were added up, half the width of its 95% confidence interval,
     * with the dumps as samples. That is absent but for ratios. NULL for any other row. */
    SpValue *margins;

    /* The CPUs that did and did not run; each list ends with NULL, or is NULL unless asked for. */
    char **busy_cpus;
    char **idle_cpus;

    GArray *samples;   /* of SpCellSamples; NULL if no cell has any */
    SpValue *operands; /* what the formulas were computed from; NULL unless asked for */
    char **sources;    /* the real stats behind each cell, as text; NULL unless asked for */
} SpStatRow;

void sp_stat_row_clear(SpStatRow *row);

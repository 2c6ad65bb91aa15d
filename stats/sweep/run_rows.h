/* Puts what the sweep read of a run into rows of the results table, so that the run can go. */
#pragma once

#include "stats/measure/results.h"
#include "stats/sweep/sweep.h"

/* Both are borrowed. */
typedef struct {
    SpResults *results;
    const SpSweep *sweep; /* says what was read */
    SpIntMap columns;     /* of stats, by the address of the name */
    GArray *cells;
} SpRowFiller;

SpRowFiller sp_row_filler(SpResults *results, const SpSweep *sweep);
void sp_row_filler_clear(SpRowFiller *filler);

/* Adds a row for the run, or one for each dump or CPU if the table has that axis. Otherwise costs
 * are summed over the CPUs. It takes the operands of the formulas from `run`. */
void sp_add_run_rows(SpRowFiller *filler, SpRun *run);

/* Adds to a row what a later sweep read of its run. */
void sp_fill_row(SpRowFiller *filler, SpRow *row, const SpRun *run);

/* The same for only the functions of profiles whose other costs the row has. */
void sp_fill_functions(SpRowFiller *filler, SpRow *row, const SpRun *run);

/* The statistics of one dump, wherever they were read from. It takes their operands and CPUs. */
void sp_fill_stats(SpRowFiller *filler, SpRow *row, SpStatRow *stats);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpRowFiller, sp_row_filler_clear)

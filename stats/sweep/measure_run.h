/* Reduces a run that the sweep has read to its measures, so that the run itself can go. */
#pragma once

#include "stats/measure/measures.h"
#include "stats/sweep/sweep.h"

/* Records whatever `sweep` asked of `run`, and leaves what an earlier sweep recorded. */
void sp_measure_run(SpMeasures *measures, const SpSweep *sweep, const SpRun *run);

/* The cells that have a value, as an array of SpMeasure. */
GArray *sp_measure_stat_row(SpMeasures *measures, const SpStatRow *row);

/* The chart of `profile --interval -g`: categories over time. */
#pragma once

#include "stats/measure/results.h"
#include "stats/view/chart/chart.h"

/* `results` has the columns of sp_study_breakdown(), and a row for each `interval` ticks. Each CPU
 * of each job has a panel, of percentages or else of the `absolute` costs. */
SpChart *sp_interval_chart(const SpResults *results, uint64_t interval, bool absolute,
                           GError **error);

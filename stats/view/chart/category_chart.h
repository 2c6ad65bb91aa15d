/* The chart of `profile -g`: a stack of categories for each row. */
#pragma once

#include "stats/measure/results.h"
#include "stats/view/chart/chart.h"

/* `results` has the columns of sp_study_breakdown(). The stacks are percentages of each total, or
 * else the `absolute` costs, which fails if their units differ. The caller frees the chart. */
SpChart *sp_category_chart(const SpResults *results, bool absolute, GError **error);

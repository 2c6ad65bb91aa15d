/* A comparison as a chart of changes with their intervals. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/view/chart/chart.h"

/* A row for each of `findings` (of SpFinding), grouped by measure. Changes are in points where all
 * are shares, and otherwise in percent of the base. */
SpChart *sp_comparison_chart(const SpComparison *comparison, const GArray *findings);

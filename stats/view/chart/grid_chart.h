/* The chart of a grid of stats. */
#pragma once

#include "stats/view/chart/plot_plan.h"

/* Fails if there are too many values to draw. The caller frees the chart. */
SpChart *sp_grid_chart(const SpPlotPlan *plan, GError **error);

/* A dot for each row of a table, with one stat along each axis. */
#pragma once

#include "stats/view/chart/plot_plan.h"

/* `choice->x` names a column, or an axis of numbers. A column "pareto" marks the front. */
SpChart *sp_scatter_chart(const SpResults *results, const SpPlotChoice *choice, GError **error);

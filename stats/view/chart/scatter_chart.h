/* A dot for each row of a table, with one stat along each axis. */
#pragma once

#include "stats/view/chart/plot_plan.h"

/* `choice->x` names a column, or an axis of numbers. Rows on the Pareto front are joined. */
SpChart *sp_scatter_chart(const SpResults *results, const SpPlotChoice *choice, GError **error);

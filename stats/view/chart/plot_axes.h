/* The part of a plot's plan that gives each axis its place. */
#pragma once

#include "stats/view/chart/plot_plan.h"

/* Appends the axes that `names` (such as "a,b"; may be NULL) lists to `axes`, one of the plan's. */
bool sp_plot_parse_axes(SpPlotPlan *plan, const char *names, GArray *axes, GError **error);

/* Adds the axes that it takes to tell the rows apart. With `keep_series`, the colours are wanted
 * for the stats. It can fail only if the plan has an `x` already. */
bool sp_plot_place_axes(SpPlotPlan *plan, bool keep_series, GError **error);

/* The axis that the values are relative to, or G_MAXUINT. */
guint sp_plot_baseline_axis(const SpResults *results);

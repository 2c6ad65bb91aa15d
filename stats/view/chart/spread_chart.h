/* Histograms and CDFs: of a stat's values over the rows, or of the buckets of gem5's distributions.
 */
#pragma once

#include "stats/view/chart/plot_plan.h"

/* With `as_percent`, a histogram has shares of each series in place of counts. */
SpChart *sp_spread_chart(const SpResults *results, const SpPlotChoice *choice, bool as_percent,
                         GError **error);

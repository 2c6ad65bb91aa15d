/* `stats --plot`: its flags, and the calls that the command makes. */
#pragma once

#include "stats/cli/chart_flags.h"
#include "stats/measure/shaping.h"
#include "stats/view/chart/plot_plan.h"

typedef struct {
    const char *path; /* NULL without --plot */
    SpPlotChoice choice;
    SpChartFlags look; /* for sp_chart_flags */
} SpPlotFlags;

extern const SpFlag sp_plot_flags[]; /* --plot, --x, --series, --kind, --overall */

/* Call it before reading any run. */
bool sp_check_plot_flags(const SpPlotFlags *flags, GError **error);

/* An axis of repeats that --x or --series names is not averaged. */
void sp_plot_keep_axes(const SpPlotFlags *flags, SpShaping *shaping, const SpJobSet *jobs);

/* Saves the chart, and prints any warnings. `pivot`, which may be NULL, is the default series. */
bool sp_plot_grid(const SpResults *results, const SpPlotFlags *flags, const char *pivot,
                  GError **error);

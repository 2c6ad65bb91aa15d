/* `stats --plot`: its flags, and the calls that the command makes. */
#pragma once

#include "stats/cli/chart_flags.h"
#include "stats/view/chart/stats_figure.h"

typedef struct {
    const char *path; /* NULL without --plot */
    const char *figures;
    SpFigureFlags figure;
    SpChartFlags look; /* for sp_chart_flags */
} SpPlotFlags;

extern const SpFlag sp_sort_flags[];    /* --sort-by */
extern const SpFlag sp_figures_flags[]; /* --figures */
extern const SpFlag sp_plot_flags[];    /* --plot, --x, --series, --kind and so on */

/* Saves the chart, and prints any warnings. */
bool sp_save_figure(const SpFigure *figure, const SpResults *results, const SpPlotFlags *flags,
                    GError **error);

/* The flags that say how a chart looks, for every command that draws one. */
#pragma once

#include "stats/cli/flags.h"
#include "stats/view/chart/chart.h"

typedef struct {
    const char *title;
    const char *xlabel;
    const char *ylabel;
    const char *size;
    bool log;
    const char *xlim;
    const char *ylim;
    bool value_labels;
    const char *legend;
    const char *colors;
    SpOptionalReal font_size;
    char **rename;
} SpChartFlags;

#define SP_CHART_FLAGS_TITLE "Charts"

extern const SpFlag sp_chart_flags[];

/* Call it before reading any run. `path` is where the chart will go, or NULL for no chart. */
bool sp_check_chart_flags(const SpChartFlags *flags, const char *path, GError **error);

/* Renames and draws the chart as the flags say, saves it, and prints any warnings (but not the
 * path). */
bool sp_save_chart(SpChart *chart, const SpChartFlags *flags, const char *path, GError **error);

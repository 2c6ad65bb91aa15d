/* What a chart holds, for the files that draw it. Its strings live in `strings`. */
#pragma once

#include <math.h>

#include "stats/view/chart/chart.h"

typedef struct {
    const char *group; /* may be NULL */
    const char *label;
    double x;     /* NaN unless it has a place on a numeric axis */
    double x_end; /* of a bin */
    bool is_bin;
    bool is_number; /* its label is only `x` written out */
    bool is_summary;
} SpChartCategory;

typedef struct {
    const char *name; /* may be NULL */
    GArray *points;   /* of SpChartPoint, as far as the last that was set */
} SpChartSeries;

struct SpChart {
    SpChartKind kind;
    SpChartLabels labels;
    GArray *series;
    GArray *categories;
    double reference; /* NaN for none */
    GStringChunk *strings;
    GHashTable *aliases;     /* from a name to how it is shown */
    GPtrArray *lower_panels; /* of SpChart */
};

static inline size_t sp_chart_panel_count(const SpChart *chart)
{
    return 1 + chart->lower_panels->len;
}

/* The first is the chart itself. */
static inline const SpChart *sp_chart_panel(const SpChart *chart, size_t index)
{
    return index ? chart->lower_panels->pdata[index - 1] : chart;
}

static inline const SpChartCategory *sp_chart_category(const SpChart *chart, size_t index)
{
    return &g_array_index(chart->categories, SpChartCategory, index);
}

static inline const char *sp_chart_series_name(const SpChart *chart, size_t index)
{
    return g_array_index(chart->series, SpChartSeries, index).name;
}

/* Never NULL. */
const SpChartPoint *sp_chart_point(const SpChart *chart, size_t series, size_t category);

/* NaN if there is nothing to draw. */
double sp_chart_value(const SpChart *chart, size_t series, size_t category);

/* Whether a category is set apart from the one before it. */
bool sp_chart_starts_group(const SpChart *chart, size_t category);

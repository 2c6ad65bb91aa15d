/* Charts: data in, SVG out, and PDF or PNG through rsvg-convert.
 *
 * A chart is a grid of points, series by category. A point that is never set, or isn't finite, is
 * drawn as a marked gap. The chart copies every string that it is given, and escapes it. */
#pragma once

#include "stats/view/palette.h"
#include "util/error.h"
#include "util/notes.h"
#include "util/value.h"

/* Beyond this, the distance between two values could overflow. */
#define SP_CHART_LARGEST 1e300

typedef enum {
    SP_CHART_BARS,      /* a category's series side by side */
    SP_CHART_STACKED,   /* a category's series on top of each other, the first at the bottom */
    SP_CHART_LINES,     /* a line for each series */
    SP_CHART_ROWS,      /* horizontal bars, the first category at the top: for long names */
    SP_CHART_CHANGES,   /* rows of dots with their intervals, around a line at zero */
    SP_CHART_SCATTER,   /* a dot for each point that is set, at its category's x */
    SP_CHART_STEPS,     /* lines that stay level until the next x, as in a CDF */
    SP_CHART_HISTOGRAM, /* bars that span their bins */
    SP_CHART_HEATMAP,   /* a row of coloured cells for each series */
} SpChartKind;

/* Any may be NULL. */
typedef struct {
    const char *title;
    const char *value;    /* what is measured, such as "IPC" */
    const char *unit;     /* of the values, such as "ms" or "%" */
    const char *category; /* what the categories are, such as "L1D size" */
    const char *series;   /* the legend's heading */
    const char *note;     /* small print, such as "Error bars: ±1 s.d. of 5 repeats" */
    const char *noise;    /* the key for points that are noise; by default "within noise" */
} SpChartLabels;

/* Zeroed, it is missing. */
typedef struct {
    SpValue value;
    bool has_interval; /* an error bar from `low` to `high`; stacks have none */
    double low;
    double high;
    bool noise;       /* drawn hollow, in a chart of changes */
    bool on_front;    /* in a scatter plot: named, and joined to the rest of the Pareto front */
    const char *note; /* more hover text, such as "n = 5" or why it is missing; may be NULL */
} SpChartPoint;

/* The ends of an axis. One that isn't given follows the data. */
typedef struct {
    SpOptionalReal low;
    SpOptionalReal high;
} SpChartRange;

typedef enum {
    SP_LEGEND_AUTO, /* beside a stack where it fits, and otherwise on top */
    SP_LEGEND_TOP,
    SP_LEGEND_RIGHT,
    SP_LEGEND_NONE,
} SpLegendPlace;

#define SP_CHART_MOST_COLOURS 64

/* The caller's own colours, for the series in turn or for a heat map's scale. */
typedef struct {
    SpColour items[SP_CHART_MOST_COLOURS];
    size_t count; /* 0 for the usual ones */
} SpChartColours;

/* How to draw a chart. Zeroed, it is a file that is as large as its data needs. */
typedef struct {
    const char *title;       /* in place of the chart's own; "" for none */
    const char *value_title; /* the same, for the value axis */
    const char *category_title;
    double width; /* in pixels, 96 to the inch */
    double height;
    bool exact_pixels; /* a PNG has just that size, instead of 300 dots to the inch */
    bool log;          /* of the value axis. Stacks are then drawn side by side */
    bool value_labels; /* in a scatter plot, the points' names */
    SpLegendPlace legend;

    SpChartRange value_range; /* what lies outside is marked, and labelled with its value */
    SpChartRange x_range;     /* only where sp_chart_has_numeric_x() */
    SpChartColours colours;
    double font_size; /* of labels, in pixels, which then never shrink; 0 to suit the size */

    /* If set, the SVG is for use inside HTML: it shrinks to fit its box, has no background, and is
     * inked in currentColor. Its ids start with this, so each chart on a page needs its own. */
    const char *embed_id;
} SpChartStyle;

typedef struct SpChart SpChart;

SpChart *sp_chart_new(SpChartKind kind, const SpChartLabels *labels);
void sp_chart_free(SpChart *chart);

/* Each of these returns the number of what it added, counting from 0. Series and categories may be
 * added in any order. A lone series whose name is NULL gets no legend. */
size_t sp_chart_add_series(SpChart *chart, const char *name);

/* Neighbours with the same `group`, which may be NULL, stand together over one outer label. */
size_t sp_chart_add_category(SpChart *chart, const char *group, const char *label);

/* A category that is set apart from those before it, such as "geomean". */
size_t sp_chart_add_summary(SpChart *chart, const char *label);

/* A category at a place on a numeric axis, which lines use if all of their categories have one.
 * A few that have a `label`, such as "16kB", are the ticks; with NULL, ticks are round numbers. */
size_t sp_chart_add_x(SpChart *chart, double x, const char *label);

/* For a histogram, or stacks over time: a category that reaches from `low` to `high`. */
size_t sp_chart_add_bin(SpChart *chart, double low, double high, const char *label);

void sp_chart_set(SpChart *chart, size_t series, size_t category, SpChartPoint point);

/* A dashed line across the chart, such as at 1 for ratios. */
void sp_chart_set_reference(SpChart *chart, double value);

/* For bars, stacks and lines: one more plot under the last, with a value axis of its own. Add the
 * series, the categories and the reference first. `chart` owns the result, which is for
 * sp_chart_set(). */
SpChart *sp_chart_add_panel(SpChart *chart, const char *value, const char *unit);

/* Says that the chart shows `name`, such as "ipc", as `shown`, so that either can be renamed. */
void sp_chart_add_alias(SpChart *chart, const char *name, const char *shown);

/* Each of `renames` is OLD=NEW. It replaces OLD wherever that is a label, or one of the names that
 * a label lists. Fails if the chart has no such name. */
bool sp_chart_rename(SpChart *chart, char *const *renames, GError **error);

SpChartKind sp_chart_kind(const SpChart *chart);
bool sp_chart_has_panels(const SpChart *chart);

/* Whether its categories lie on an axis of numbers. */
bool sp_chart_has_numeric_x(const SpChart *chart);

/* `notes`, which may be NULL, hears of what didn't fit. The caller frees the result. */
GString *sp_chart_svg(const SpChart *chart, const SpChartStyle *style, SpNotes *notes);

/* Fails unless `path` ends in .svg, .pdf or .png, or is "-" for SVG on standard output. */
bool sp_chart_check_path(const char *path, GError **error);

/* Writes the chart in the form that the extension of `path` names. */
bool sp_chart_save(const SpChart *chart, const SpChartStyle *style, const char *path,
                   SpNotes *notes, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpChart, sp_chart_free)

/* One chart while it is drawn: what every kind of chart shares. */
#pragma once

#include "stats/view/chart/canvas.h"
#include "stats/view/chart/data.h"
#include "stats/view/chart/scale.h"

#define SP_CHART_MARGIN 8.0

typedef struct {
    const SpChart *whole;
    const SpChartStyle *style;
    SpNotes *notes;
    SpCanvas canvas;

    SpChartKind kind; /* as drawn, which a log axis may change */
    SpScaleKind scale_kind;
    size_t n_series;
    size_t n_categories;

    /* Set by sp_turn_to_panel(). */
    const SpChart *chart;
    SpExtent extent; /* of the value axis; empty if no value can be drawn */
    char *value_title;
} SpDrawing;

/* How one family of charts draws its axes and marks. */
typedef struct {
    /* The width that suits the data. */
    double (*natural_width)(const SpDrawing *drawing);

    /* Draws in `area`, whose bottom is INFINITY if any height will do. Returns the bottom used. */
    double (*draw)(SpDrawing *drawing, SpBox area);
} SpChartBody;

extern const SpChartBody sp_upright_body; /* bars, stacks, lines and dots */
extern const SpChartBody sp_rows_body;    /* rows and changes */

extern const SpChartBody sp_heatmap_body;

/* The size that labels may shrink to. */
double sp_least_label_size(const SpDrawing *drawing);

/* Whether a category is inside the range of the x axis. */
bool sp_is_in_view(const SpDrawing *drawing, size_t category);

/* A value as a label beside its mark. The caller frees it. */
char *sp_value_label(const SpDrawing *drawing, double value);

/* What the positive parts of a stack add up to, or with `sign` -1 the negative ones. */
double sp_stack_end(const SpDrawing *drawing, size_t category, int sign);

/* Whether an error bar reaches past the range of the value axis. It then has no caps. */
bool sp_interval_is_cut(const SpDrawing *drawing, const SpChartPoint *point);

bool sp_shows_reference(const SpDrawing *drawing, const SpScale *scale);

/* The value at which bars start. */
double sp_bar_base(const SpDrawing *drawing, const SpScale *scale);

/* Whether a point is drawn as a mark in place of its value, and which. */
bool sp_is_gap(const SpDrawing *drawing, size_t series, size_t category, SpMarkKind *mark);

/* The same for a whole stack: for a part that is missing, or for parts that are all zero. */
bool sp_is_stack_gap(const SpDrawing *drawing, size_t category, SpMarkKind *mark);

/* Gives the next mark its names and exact value as hover text. */
void sp_hover_point(SpDrawing *drawing, size_t series, size_t category);

/* Warns of labels that didn't fit. */
void sp_note_crowding(SpDrawing *drawing, size_t left_out, bool shortened);

/* An axis title, which may be NULL, in as many lines of `length` as fit in `depth`. */
GPtrArray *sp_axis_title_lines(const char *title, double length, double depth);

/* Any text in at most `most` lines of `room`; none for NULL. */
GPtrArray *sp_paragraph(const char *text, double size, double room, guint most);

static inline double sp_paragraph_height(const GPtrArray *lines, double size)
{
    return lines->len * size * SP_LEADING;
}

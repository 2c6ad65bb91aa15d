/* What the files that draw bars, stacks, lines and dots share. */
#pragma once

#include "stats/view/chart/places.h"
#include "stats/view/chart/tags.h"

#define SP_BAR_FILL 0.8 /* of a slot */

typedef struct {
    SpBox box;
    SpScale values;
    SpPlaces places;

    double headroom;   /* above `box`, for labels of values */
    bool labels_stand; /* those are too wide to lie level */
    SpTags *tags;      /* while the marks are drawn */
} SpPlot;

void sp_draw_bars(SpDrawing *drawing, const SpPlot *plot);
void sp_draw_bins(SpDrawing *drawing, const SpPlot *plot);
void sp_draw_stacks(SpDrawing *drawing, const SpPlot *plot);
void sp_draw_lines(SpDrawing *drawing, const SpPlot *plot);
void sp_draw_dots(SpDrawing *drawing, const SpPlot *plot);

double sp_bar_width(const SpDrawing *drawing, const SpPlot *plot);

/* Whether lines have too many points to mark each. */
bool sp_lines_are_dense(const SpDrawing *drawing);

/* Draws the point of `mark.series` with its error bar, or an arrowhead at the edge if it lies
 * outside the axes. Returns the mark as it was drawn. */
SpMark sp_draw_point(SpDrawing *drawing, const SpPlot *plot, size_t category, SpMark mark);

/* Sets `labels_stand`, and returns the headroom that the labels of values need. */
double sp_arrange_value_labels(const SpDrawing *drawing, SpPlot *plot);

/* Labels the mark whose top is at (x, y), if the style asks for that or the value is cut off. */
void sp_label_value(const SpDrawing *drawing, const SpPlot *plot, double value, double x, double y);

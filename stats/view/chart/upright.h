/* What the files that draw bars, stacks and lines share. */
#pragma once

#include "stats/view/chart/drawing.h"

/* Where categories fall across a chart. */
typedef struct {
    double *centres; /* the pixel of each category */
    size_t *order;   /* the categories from left to right */
    double slot;     /* the width of one, where they are evenly spaced */

    bool is_numeric;
    bool has_round_ticks; /* of `scale`, in place of the categories' labels */
    SpScale scale;
} SpPlaces;

typedef struct {
    SpBox box;
    SpScale values;
    SpPlaces places;
} SpPlot;

/* The width of all categories with the gaps between their groups, in slots. */
double sp_count_slots(const SpChart *chart);

SpPlaces sp_places_new(const SpDrawing *drawing, double left, double right);
void sp_places_clear(SpPlaces *places);

void sp_draw_bars(SpDrawing *drawing, const SpPlot *plot);
void sp_draw_stacks(SpDrawing *drawing, const SpPlot *plot);
void sp_draw_lines(SpDrawing *drawing, const SpPlot *plot);

/* Whether lines have too many points to mark each. */
bool sp_lines_are_dense(const SpDrawing *drawing);

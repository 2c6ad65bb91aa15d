/* Places categories across a chart: in even slots, or by their numbers. */
#pragma once

#include "stats/view/chart/drawing.h"

typedef struct {
    double *centres; /* the pixel of each category, which may be outside the axis's range */
    size_t *order;   /* the categories from left to right */
    double slot;     /* the width of one; on an axis of numbers, on average */

    bool is_numeric;
    bool has_round_ticks; /* of `scale`, in place of the categories' labels */
    SpScale scale;
} SpPlaces;

/* The width of all categories with the gaps between their groups, in slots. */
double sp_count_slots(const SpChart *chart);

SpPlaces sp_places_new(const SpDrawing *drawing, double left, double right);
void sp_places_clear(SpPlaces *places);

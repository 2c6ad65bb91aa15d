/* What stands under a chart: the categories' labels, their groups' labels, and a title. */
#pragma once

#include "stats/view/chart/band.h"
#include "stats/view/chart/places.h"

#define SP_TICK_LENGTH 3.0

typedef struct {
    SpBand labels;
    SpBand groups;
    GPtrArray *title;
    GPtrArray *stems; /* the texts of groups that were made of the labels' first parts */
    bool has_ticks;
    double height;
} SpCategoryAxis;

/* The width for all categories. Slots are at least `tight`, and up to `comfortable`, or wider for
 * level labels, while the chart stays small. */
double sp_natural_slots_width(const SpDrawing *drawing, double comfortable, double tight);

/* For a plot between the sides of `box`, in the `area` of the chart's body. */
SpCategoryAxis sp_category_axis_new(const SpDrawing *drawing, const SpPlaces *places, SpBox box,
                                    SpBox area);
void sp_category_axis_clear(SpCategoryAxis *axis);

/* Under the plot's `box`. */
void sp_category_axis_draw(const SpCategoryAxis *axis, SpDrawing *drawing, SpBox box);

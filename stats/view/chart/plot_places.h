/* The distinct places that a plan's values take on some axes: a chart's categories, or series. */
#pragma once

#include "stats/view/chart/plot_plan.h"

#define SP_NO_PLACE G_MAXUINT

typedef struct {
    GPtrArray *places; /* in order; each is the values on those axes, ending with NULL */
    guint n_columns;   /* the plan's, if the stats are among the axes; else 1 */
    guint *of_cells;
} SpPlotPlaces;

/* `stat_names` has the name to show for each of the plan's columns, and is borrowed. */
SpPlotPlaces sp_plot_places_new(const SpPlotPlan *plan, const GArray *axes,
                                const GPtrArray *stat_names);
void sp_plot_places_clear(SpPlotPlaces *places);

/* The place of a row's value in one of the plan's columns. A run that has no dumps has
 * SP_NO_PLACE on an axis of dumps. */
static inline guint sp_plot_place_of(const SpPlotPlaces *places, guint row, guint column)
{
    return places->of_cells[(size_t)row * places->n_columns + column % places->n_columns];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpPlotPlaces, sp_plot_places_clear)

/* The text around a plot of stats. The caller frees each result. */
#pragma once

#include "stats/view/chart/plot_places.h"

typedef struct {
    GPtrArray *names;  /* one for each of the plan's columns */
    GPtrArray *titles; /* one for each value axis */
    GPtrArray *units;  /* the same */
} SpStatWords;

SpStatWords sp_plot_stat_words(const SpPlotPlan *plan);
void sp_stat_words_clear(SpStatWords *words);

/* "o3, 16kB": of the `values` on `axes`, those from number `from` and before `to`. */
char *sp_plot_place_title(const SpPlotPlan *plan, const GArray *axes, const char *const *values,
                          guint from, guint to);

/* "size, by model", where the first `n_outer` of `axes` make groups. Jobs and stats need none. */
char *sp_plot_axes_title(const SpPlotPlan *plan, const GArray *axes, guint n_outer);

/* "Simulated time (s)", for an axis that no other stat shares. */
char *sp_plot_stat_axis_title(const SpResults *results, guint column);
char *sp_title_with_unit(const char *title, const char *unit);

/* Its name, and its dump if it has one. */
char *sp_plot_row_title(const SpRow *row);

/* Names a series for each of `places`. */
void sp_plot_add_series(SpChart *chart, const SpPlotPlan *plan, const SpPlotPlaces *places);

/* Lets --rename take stats, axes and sizes as they are typed. */
void sp_plot_add_aliases(SpChart *chart, const SpPlotPlan *plan, const SpStatWords *words);

/* Sets a point to the row's value in `column`, with its error bar and what it is of. */
void sp_plot_set_point(SpChart *chart, size_t series, size_t category, const SpPlotPlan *plan,
                       const SpRow *row, guint column);

/* What the values, the error bars and the overall group are of. */
char *sp_plot_small_print(const SpPlotPlan *plan, guint n_averaged, guint n_categories);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpStatWords, sp_stat_words_clear)

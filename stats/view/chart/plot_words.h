/* The text around a plot of stats. The caller frees each result. */
#pragma once

#include "stats/view/chart/plot_plan.h"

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

/* Whether the values get error bars. */
bool sp_plot_shows_spread(const SpPlotPlan *plan);

/* What the values, the error bars and the overall group are of. */
char *sp_plot_small_print(const SpPlotPlan *plan, guint n_averaged, guint n_categories);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpStatWords, sp_stat_words_clear)

/* The chart of `profile -g`: a stack of categories for each job, with repeats averaged. */
#pragma once

#include "stats/sweep/run.h"
#include "stats/view/chart/chart.h"

typedef struct SpCategoryChart SpCategoryChart;

/* Borrows `jobs` and `rules`. */
SpCategoryChart *sp_category_chart_new(const SpJobSet *jobs, const SpRules *rules);
void sp_category_chart_free(SpCategoryChart *builder);

/* Give it every run in job order, the missing ones too, read with `want_categories`.
 * It keeps none of them. */
void sp_category_chart_add(SpCategoryChart *builder, const SpRun *run);

/* Percentages of each run's total, or else the `absolute` costs, which fails if their units differ.
 * The caller frees the chart. */
SpChart *sp_category_chart_make(const SpCategoryChart *builder, bool absolute, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpCategoryChart, sp_category_chart_free)

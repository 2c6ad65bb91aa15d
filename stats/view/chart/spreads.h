/* The numbers behind a histogram or a CDF. */
#pragma once

#include "stats/measure/histogram.h"
#include "stats/view/chart/plot_plan.h"

/* One series. */
typedef struct {
    char *name;   /* may be "" */
    GArray *bins; /* of SpBin. A single value is a bin whose ends are equal */
    double underflows;
    double overflows;
} SpSpread;

typedef struct {
    GArray *items; /* of SpSpread */
    bool are_buckets;
    char *title; /* of what is spread */
    guint n_left_out;
} SpSpreads;

/* Where the columns are buckets, each row's distribution is a series. Otherwise each stat is, for
 * each place on the plan's `series`. Clear the result either way. */
bool sp_find_spreads(SpSpreads *spreads, SpPlotPlan *plan, GError **error);
void sp_spreads_clear(SpSpreads *spreads);

static inline SpSpread *sp_spread_at(const SpSpreads *spreads, guint index)
{
    return &g_array_index(spreads->items, SpSpread, index);
}

double sp_spread_total(const SpSpread *spread);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpSpreads, sp_spreads_clear)

/* The flags that reshape the rows of `stats`: repeats or weights, then normalise, then group. */
#pragma once

#include "stats/cli/flags.h"
#include "stats/measure/grid_weigh.h"

typedef struct {
    bool each_repeat;
    const char *weights;
    const char *normalize;
    const char *match;
    char **group_by;
    const char *summary;
    const char *pivot;
} SpShapeFlags;

extern const SpFlag sp_shape_flags[];

/* What the flags mean for a set of jobs. Each uint64_t has a bit for each axis. */
typedef struct {
    const SpShapeFlags *flags;
    uint64_t named; /* a flag needs these, so they are not collapsed as repeats */
    uint64_t group_by;
    uint64_t match;
    uint64_t weight_axis;
    guint baseline_axis;
    const char *baseline_value;
    guint pivot_axis;
    SpJobWeights weights;
} SpGridPlan;

/* Checks the flags, and reads the weights, before any run is read. Clear `plan` either way. */
bool sp_grid_plan(SpGridPlan *plan, const SpShapeFlags *flags, const SpJobSet *jobs,
                  GError **error);

/* Keeps the axis `name` from being collapsed as repeats. NULL, or an unknown name, does nothing. */
void sp_grid_plan_keep(SpGridPlan *plan, const SpJobSet *jobs, const char *name);

/* Does all but pivot, and prints any warnings. */
bool sp_grid_reshape(SpStatGrid *grid, const SpGridPlan *plan, const SpStatQuery *query,
                     GError **error);

void sp_grid_plan_clear(SpGridPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpGridPlan, sp_grid_plan_clear)

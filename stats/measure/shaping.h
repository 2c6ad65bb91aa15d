/* Puts the steps in their order: weights or repeats, then the baseline, then groups. */
#pragma once

#include "stats/measure/normalize.h"
#include "stats/measure/weigh.h"

/* As typed. */
typedef struct {
    bool each_repeat;
    const char *weights;
    const char *normalize;
    const char *match;
    char **group_by;
    const char *summary;
    const char *pivot;
} SpShapeFlags;

/* What those mean for one set of jobs. */
typedef struct {
    SpAxes repeats; /* to be averaged, unless they are `named` */
    SpAxes named;   /* some flag needs these, so they stay */
    SpBaselineRule normalize;
    SpBaselineRule baseline; /* of a comparison inside the sweep */
    SpAxes group_by;
    const char *summary; /* NULL for the usual one */
    guint pivot;
    bool has_groups;
    bool has_group_by;
    bool has_pivot;

    /* The caller sets these. */
    bool with_shares;
    SpJobWeights weights; /* its table is NULL without weights, and is freed with the shape */
    SpAxes weight_axis;
    const SpStatQuery *query;
} SpShaping;

/* Checks the flags before any run is read. `baseline` is the text of --baseline, or NULL. */
bool sp_shaping_init(SpShaping *shaping, const SpShapeFlags *flags, const char *baseline,
                     const SpJobSet *jobs, GError **error);
void sp_shaping_clear(SpShaping *shaping);

/* Keeps the axis `name` from being averaged as repeats. An unknown name does nothing. */
void sp_shaping_keep(SpShaping *shaping, const SpJobSet *jobs, const char *name);

/* The steps before the groups, which leave a row for each experiment. */
SpResults *sp_shape_experiments(SpResults *runs, const SpShaping *shaping, SpNotes *notes,
                                GError **error);

/* The step of --group-by and --summary. */
SpResults *sp_shape_groups(SpResults *experiments, const SpShaping *shaping, SpNotes *notes);

/* Both. A pivot is left to the caller, as only tables have one. */
SpResults *sp_shape(SpResults *runs, const SpShaping *shaping, SpNotes *notes, GError **error);

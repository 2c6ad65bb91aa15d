/* Which axes matter: each one's and each pair's share of the variance of a table's columns. */
#pragma once

#include "stats/measure/anova.h"
#include "stats/measure/results.h"

#define SP_RESIDUAL_TERM "residual"

typedef struct {
    char *name; /* "l1d", "l1d:prefetcher" or "residual"; "l1d+l2" for axes that move together */
    SpAnovaTerm figures;
    double share; /* a percentage of the total sum of squares; NaN if that is 0 */
} SpEffect;

typedef struct {
    const SpMeasure *measure;
    guint n_rows;    /* that have a finite value, and so were used */
    GArray *effects; /* of SpEffect: the largest first, and the residual last */
} SpColumnEffects;

/* An array of SpColumnEffects, for the columns that any row has a value in. It borrows from
 * `results`. Rows that agree on `axes` are repeats of one experiment. */
GArray *sp_find_effects(const SpResults *results, SpAxes axes, GError **error);

/* Analysis of variance with Type II sums of squares, for a model of every factor and every pair.
 *
 * A term gets what it explains beyond all the terms that don't contain it. So the order of the
 * factors doesn't matter, and the design may be unbalanced or have empty cells. */
#pragma once

#include "util/error.h"

#define SP_ANOVA_MAX_PARAMETERS 1500
#define SP_NO_FACTOR G_MAXUINT

typedef struct {
    size_t n_runs;
    guint n_factors;
    const guint *levels; /* factor × run. Each factor's are numbered from 0, without gaps */
    guint n_responses;
    const double *values; /* response × run */
} SpAnovaData;

typedef struct {
    guint factors[2]; /* the second is SP_NO_FACTOR for a factor alone, and both for the residual */
    size_t df;        /* 0 if other terms leave it nothing of its own */
    double sum_sq;
    double f; /* this and `p` are NaN unless the residual gives a measure of noise */
    double p;
} SpAnovaTerm;

/* Factors, then pairs, then the residual. */
static inline guint sp_anova_count_terms(guint n_factors)
{
    return n_factors * (n_factors + 1) / 2 + 1;
}

/* Those terms for each response in turn. The caller frees them. */
SpAnovaTerm *sp_anova(const SpAnovaData *data, GError **error);

/* The sum of squares about the mean. */
double sp_total_sum_sq(const double *values, size_t count);

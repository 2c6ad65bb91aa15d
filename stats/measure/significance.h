/* Whether a difference between two samples is more than noise. */
#pragma once

#include "stats/measure/summary.h"
#include <stddef.h>

typedef struct {
    size_t count;
    SpValue least;
    double excess;   /* of the mean over that, which keeps digits that the mean rounds away */
    double variance; /* with n - 1 degrees of freedom; NaN for fewer than two values */
} SpSample;

/* Of one value or more, which it overwrites. The result doesn't depend on their order. */
SpSample sp_sample_of(SpValue *values, size_t count);

/* Welch's t-test of the difference of the means. */
typedef struct {
    double p;      /* two-sided */
    double margin; /* half the width of the interval */
} SpWelchTest;

/* The interval has confidence 1 - `alpha`. Both results are NaN unless each side has two values.
 * If neither side varies, the margin is 0, and p is 0 for different means and NaN for equal ones.
 */
SpWelchTest sp_welch_test(SpSample base, SpSample new, double alpha);

/* Replaces each p by Holm's adjusted one. A NaN stays, and doesn't count as a test. */
void sp_holm_adjust(double *p, size_t count);

/* The chance that Student's t is further from 0 than `t`. */
double sp_t_two_tails(double t, double degrees);

/* The t for which that chance is `tails`. */
double sp_t_critical(double tails, double degrees);

/* The chance that Fisher's F, with these degrees of freedom, is above `f`. */
double sp_f_tail(double f, double upper_degrees, double lower_degrees);

#include "stats/measure/significance.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>

#define MAX_FRACTION_TERMS 10000
#define MAX_NEWTON_STEPS 2000
#define NEWTON_PRECISION 1e-12

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

SpSample sp_sample_of(SpValue *values, size_t count)
{
    SpSample sample = {count, sp_summarize(SP_SUMMARY_MIN, values, count), 0, 0};
    sample.variance = pow(sp_value_to_double(sp_standard_deviation(values, count)), 2);
    for (size_t i = 0; i < count; i++)
        values[i] = sp_value_subtract(values[i], sample.least);
    sample.excess = sp_value_to_double(sp_summarize(SP_SUMMARY_MEAN, values, count));
    return sample;
}

/* lgamma() writes a global. */
static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

static double log_beta(double a, double b)
{
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
}

static double away_from_zero(double x)
{
    return fabs(x) < DBL_MIN ? DBL_MIN : x;
}

/* The regularised incomplete beta function, as a continued fraction that Lentz's method evaluates.
 * It converges quickly for x < (a + 1) / (a + b + 2). `rest` is 1 - x, without its rounding. */
static double incomplete_beta(double a, double b, double x, double rest)
{
    double fraction = 1;
    double upper = 1;
    double lower = 0;
    for (unsigned term = 1; term < MAX_FRACTION_TERMS; term++) {
        double m = floor(term / 2.0);
        double factor = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        double numerator = factor * x / ((a + term - 1) * (a + term));
        upper = away_from_zero(1 + numerator / upper);
        lower = 1 / away_from_zero(1 + numerator * lower);
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) <= DBL_EPSILON)
            break;
    }
    return exp(a * log(x) + b * log(rest) - log_beta(a, b)) / (a * fraction);
}

double sp_f_tail(double f, double upper_degrees, double lower_degrees)
{
    double spread = f * upper_degrees;
    if (spread == 0 || isinf(spread))
        return spread == 0;
    double a = lower_degrees / 2;
    double b = upper_degrees / 2;
    double x = lower_degrees / (lower_degrees + spread);
    double rest = spread / (lower_degrees + spread);
    if (x < (a + 1) / (a + b + 2))
        return incomplete_beta(a, b, x, rest);
    return 1 - incomplete_beta(b, a, rest, x);
}

double sp_t_two_tails(double t, double degrees)
{
    return sp_f_tail(t * t, 1, degrees);
}

static double t_density(double t, double degrees)
{
    double log_shape = -(degrees + 1) / 2 * log1p(t * t / degrees);
    return exp(log_shape - log_beta(degrees / 2, 0.5)) / sqrt(degrees);
}

/* The tails are convex for t > 0, so Newton's steps from 0 never overshoot. */
double sp_t_critical(double tails, double degrees)
{
    double t = 0;
    for (unsigned i = 0; i < MAX_NEWTON_STEPS; i++) {
        double step = (sp_t_two_tails(t, degrees) - tails) / (2 * t_density(t, degrees));
        t += step;
        if (!(step > t * NEWTON_PRECISION))
            break;
    }
    return t;
}

SpWelchTest sp_welch_test(SpSample base, SpSample new, double alpha)
{
    if (base.count < 2 || new.count < 2)
        return (SpWelchTest){NAN, NAN};
    double difference =
        sp_value_to_double(sp_value_subtract(new.least, base.least)) + (new.excess - base.excess);
    double base_part = base.variance / (double)base.count;
    double new_part = new.variance / (double)new.count;
    double variance = base_part + new_part;
    if (variance == 0)
        return (SpWelchTest){difference == 0 ? NAN : 0, 0};
    if (isinf(variance))
        return (SpWelchTest){1, INFINITY};

    double degrees = 1 / (pow(base_part / variance, 2) / (double)(base.count - 1) +
                          pow(new_part / variance, 2) / (double)(new.count - 1));
    double error = sqrt(variance);
    return (SpWelchTest){
        .p = sp_t_two_tails(difference / error, degrees),
        .margin = sp_t_critical(alpha, degrees) * error,
    };
}

static int compare_targets(const void *a, const void *b)
{
    return compare_doubles(*(double *const *)a, *(double *const *)b);
}

void sp_holm_adjust(double *p, size_t count)
{
    g_autofree double **rising = g_new(double *, count + 1);
    size_t n_tests = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(p[i]))
            rising[n_tests++] = &p[i];
    }
    qsort(rising, n_tests, sizeof *rising, compare_targets);
    double highest = 0;
    for (size_t rank = 0; rank < n_tests; rank++) {
        highest = fmax(highest, *rising[rank] * (double)(n_tests - rank));
        *rising[rank] = fmin(highest, 1);
    }
}

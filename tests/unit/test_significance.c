/* The expected values are SciPy 1.10's. */
#include <math.h>

#include "stats/measure/significance.h"
#include "tests/unit/support.h"

#define PRECISION 1e-9

typedef struct {
    double argument;
    double degrees;
    double expected;
} Case;

START_TEST(tails_agree_with_scipy)
{
    static const Case cases[] = {
        {0.1, 1, 0.936548965139},      {1, 1, 0.5},
        {12.706, 1, 0.0500008023581},  {2.5, 1.37, 0.18440753415},
        {0.001, 4, 0.999250000156},    {2.776, 4, 0.05002277832},
        {40, 2.2, 0.000342315476565},  {3, 7.93, 0.0172442618143},
        {1.96, 1000, 0.0502731849557}, {6, 30, 1.39427687672e-06},
        {250, 8, 7.33665070516e-17},   {0.7, 19998, 0.483935447205},
        {9, 500, 4.71373850522e-18},
    };
    for (const Case *c = cases; c < cases + G_N_ELEMENTS(cases); c++) {
        ck_assert_double_eq_tol(sp_t_two_tails(c->argument, c->degrees) / c->expected, 1,
                                PRECISION);
        ck_assert_double_eq_tol(sp_t_two_tails(-c->argument, c->degrees) / c->expected, 1,
                                PRECISION);
    }
}
END_TEST

START_TEST(critical_values_agree_with_scipy)
{
    static const Case cases[] = {
        {0.05, 1, 12.7062047362},    {0.05, 1.5, 6.01666310443},  {0.05, 4, 2.7764451052},
        {0.01, 2.3, 8.00374526687},  {0.5, 3, 0.764892328404},    {0.001, 1, 636.619248769},
        {1e-06, 9.5, 11.0291542085}, {0.05, 5000, 1.96043855171}, {0.9, 12, 0.128347380796},
    };
    for (const Case *c = cases; c < cases + G_N_ELEMENTS(cases); c++)
        ck_assert_double_eq_tol(sp_t_critical(c->argument, c->degrees) / c->expected, 1, PRECISION);
}
END_TEST

/* Five tests: the smallest p is multiplied by 5, the next by 4, and none falls below an earlier
 * one. */
START_TEST(holm_steps_down_and_skips_what_was_not_tested)
{
    double p[] = {0.04, NAN, 0.01, 0.011, 0.6, 0.7};
    const double expected[] = {0.12, NAN, 0.05, 0.05, 1, 1};
    sp_holm_adjust(p, G_N_ELEMENTS(p));
    for (size_t i = 0; i < G_N_ELEMENTS(p); i++) {
        if (isnan(expected[i]))
            ck_assert_double_nan(p[i]);
        else
            ck_assert_double_eq_tol(p[i], expected[i], PRECISION);
    }
}
END_TEST

/* SciPy, given only the small parts. */
START_TEST(a_large_offset_changes_no_p_value)
{
    const int64_t offset = INT64_C(1) << 60;
    SpValue base[] = {sp_value_integer(offset + 1), sp_value_integer(offset + 2),
                      sp_value_integer(offset + 4)};
    SpValue new[] = {sp_value_integer(offset + 5), sp_value_integer(offset + 7),
                     sp_value_integer(offset + 8)};
    SpWelchTest test = sp_welch_test(sp_sample_of(base, 3), sp_sample_of(new, 3), 0.05);
    ck_assert_double_eq_tol(test.p, 0.0254814815, 1e-9);
}
END_TEST

START_TEST(equal_values_have_no_variance)
{
    SpValue values[] = {sp_value_real(0.1), sp_value_real(0.1), sp_value_real(0.1)};
    SpSample sample = sp_sample_of(values, G_N_ELEMENTS(values));
    ck_assert_double_eq(sample.excess, 0);
    ck_assert_double_eq(sample.variance, 0);
}
END_TEST

SP_SUITE(significance, tails_agree_with_scipy, critical_values_agree_with_scipy,
         holm_steps_down_and_skips_what_was_not_tested, a_large_offset_changes_no_p_value,
         equal_values_have_no_variance)

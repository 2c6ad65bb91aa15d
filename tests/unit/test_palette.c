/* The palette as it is seen with colour blindness, by the simulation of Machado, Oliveira and
 * Fernandes (2009) at full severity. Distances are CIE76, where about 2 is just noticeable. */
#include <math.h>

#include "stats/view/palette.h"
#include "tests/unit/support.h"

typedef double Matrix[3][3];

typedef struct {
    double of[3];
} Triple;

static const Matrix visions[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}, /* protanopia */
    {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},  /* deuteranopia */
    {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}, /* tritanopia */
};

static Triple transform(const Matrix matrix, Triple in)
{
    Triple out;
    for (int row = 0; row < 3; row++) {
        const double *by = matrix[row];
        out.of[row] = fmin(fmax(by[0] * in.of[0] + by[1] * in.of[1] + by[2] * in.of[2], 0), 1);
    }
    return out;
}

/* CIE L*a*b*. */
static Triple seen(SpColour colour, const Matrix vision)
{
    static const Matrix to_white_relative_xyz = {
        {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};
    Triple linear;
    for (int i = 0; i < 3; i++) {
        double level = (colour >> (16 - 8 * i) & 0xff) / 255.0;
        linear.of[i] = level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
    }
    Triple f = transform(to_white_relative_xyz, transform(vision, linear));
    for (int i = 0; i < 3; i++)
        f.of[i] = f.of[i] > 0.008856 ? cbrt(f.of[i]) : 7.787 * f.of[i] + 16.0 / 116;
    return (Triple){{116 * f.of[1] - 16, 500 * (f.of[0] - f.of[1]), 200 * (f.of[1] - f.of[2])}};
}

static double lightness(SpColour colour)
{
    return seen(colour, visions[0]).of[0];
}

/* Between any two of the first `count` colours, for any kind of vision. */
static double least_distance(SpColour (*colour_of)(size_t), size_t count)
{
    double least = INFINITY;
    for (size_t vision = 0; vision < G_N_ELEMENTS(visions); vision++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                Triple a = seen(colour_of(i), visions[vision]);
                Triple b = seen(colour_of(j), visions[vision]);
                least = fmin(least,
                             hypot(hypot(a.of[0] - b.of[0], a.of[1] - b.of[1]), a.of[2] - b.of[2]));
            }
        }
    }
    return least;
}

static SpColour red_and_green(size_t index)
{
    return index ? 0x2ca02c : 0xd62728;
}

START_TEST(colours_stay_apart_with_colour_blindness)
{
    ck_assert_double_lt(least_distance(red_and_green, 2), 12);
    ck_assert_double_gt(least_distance(sp_series_colour, SP_GREY_SAFE_COLOURS), 25);
    ck_assert_double_gt(least_distance(sp_series_colour, 16), 9);
    ck_assert_double_gt(least_distance(sp_line_colour, 7), 17);
}
END_TEST

START_TEST(fills_stay_apart_in_grey)
{
    for (size_t i = 0; i < SP_GREY_SAFE_COLOURS; i++) {
        for (size_t j = 0; j < i; j++)
            ck_assert_double_gt(
                fabs(lightness(sp_series_colour(i)) - lightness(sp_series_colour(j))), 9);
    }
    for (size_t i = 0; i < 100; i++)
        ck_assert_double_gt(
            fabs(lightness(sp_series_colour(i)) - lightness(sp_series_colour(i + 1))), 9);
}
END_TEST

START_TEST(lines_show_on_light_and_dark)
{
    for (size_t i = 0; i < 7; i++) {
        ck_assert_double_gt(lightness(sp_line_colour(i)), 40);
        ck_assert_double_lt(lightness(sp_line_colour(i)), 70);
    }
}
END_TEST

SP_SUITE(palette, colours_stay_apart_with_colour_blindness, fills_stay_apart_in_grey,
         lines_show_on_light_and_dark)

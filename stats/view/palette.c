#include "stats/view/palette.h"

#include <glib.h>
#include <math.h>

#define BLACK 0x000000
#define WHITE 0xffffff

SpColour sp_series_colour(size_t index)
{
    /* The first row is a ladder of lightness, 10 L* a rung, in an order that skips rungs. */
    static const SpColour colours[] = {
        0x357ed7, 0xf5a02f, 0x11533e, 0xa6d7fe, 0xb23c17, 0xfaf0a0, 0x3d216e, 0xba8aa2,
        0x6c6c69, 0x7fcfa7, 0x671726, 0xb0a0f0, 0x5a8b2c, 0xfad3c8, 0x5a46c0, 0xe5de1d,
    };
    /* Later rounds are paler or darker. */
    static const double tints[] = {0, 0.24, -0.24, 0.12, -0.12};
    double tint = tints[index / G_N_ELEMENTS(colours) % G_N_ELEMENTS(tints)];
    return sp_blend_colours(colours[index % G_N_ELEMENTS(colours)], tint > 0 ? WHITE : BLACK,
                            fabs(tint));
}

SpColour sp_line_colour(size_t index)
{
    static const SpColour colours[] = {
        0x1e66cd, 0xe18c00, 0x008948, 0xc775af, 0xc1380b, 0x55aeee, 0x8d8a81,
    };
    return colours[index % G_N_ELEMENTS(colours)];
}

static double channel(SpColour colour, unsigned shift)
{
    return colour >> shift & 0xff;
}

SpColour sp_blend_colours(SpColour from, SpColour to, double fraction)
{
    SpColour blend = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double level = channel(from, shift) * (1 - fraction) + channel(to, shift) * fraction;
        blend |= (SpColour)lround(level) << shift;
    }
    return blend;
}

SpColour sp_heat_colour(double fraction)
{
    static const SpColour stops[] = {0xfffaf0, 0xfedd9a, 0xfb9a58, 0xdc4530, 0x8f1010};
    size_t last = G_N_ELEMENTS(stops) - 1;
    double position = fmin(fmax(fraction, 0), 1) * (double)last;
    size_t below = MIN((size_t)position, last - 1);
    return sp_blend_colours(stops[below], stops[below + 1], position - (double)below);
}

SpColour sp_ink_on(SpColour fill)
{
    double luma = 0.299 * channel(fill, 16) + 0.587 * channel(fill, 8) + 0.114 * channel(fill, 0);
    return luma > 135 ? BLACK : WHITE;
}

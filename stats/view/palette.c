#include "stats/view/palette.h"

#include <glib.h>
#include <math.h>
#include <string.h>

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

SpColour sp_ramp_colour(const SpColour *stops, size_t count, double fraction)
{
    size_t last = count - 1;
    double position = fmin(fmax(fraction, 0), 1) * (double)last;
    size_t below = MIN((size_t)position, last - 1);
    return sp_blend_colours(stops[below], stops[below + 1], position - (double)below);
}

SpColour sp_heat_colour(double fraction)
{
    static const SpColour stops[] = {0xfffaf0, 0xfedd9a, 0xfb9a58, 0xdc4530, 0x8f1010};
    return sp_ramp_colour(stops, G_N_ELEMENTS(stops), fraction);
}

SpColour sp_ink_on(SpColour fill)
{
    double luma = 0.299 * channel(fill, 16) + 0.587 * channel(fill, 8) + 0.114 * channel(fill, 0);
    return luma > 135 ? BLACK : WHITE;
}

bool sp_parse_colour(const char *text, SpColour *colour)
{
    /* As in CSS. */
    static const struct {
        const char *name;
        SpColour colour;
    } named[] = {
        {"black", BLACK},        {"white", WHITE},     {"gray", 0x808080},
        {"grey", 0x808080},      {"silver", 0xc0c0c0}, {"lightgray", 0xd3d3d3},
        {"lightgrey", 0xd3d3d3}, {"red", 0xff0000},    {"maroon", 0x800000},
        {"orange", 0xffa500},    {"gold", 0xffd700},   {"yellow", 0xffff00},
        {"olive", 0x808000},     {"green", 0x008000},  {"lime", 0x00ff00},
        {"teal", 0x008080},      {"cyan", 0x00ffff},   {"blue", 0x0000ff},
        {"navy", 0x000080},      {"purple", 0x800080}, {"magenta", 0xff00ff},
        {"pink", 0xffc0cb},      {"brown", 0xa52a2a},  {"steelblue", 0x4682b4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        *colour = named[i].colour;
        if (g_ascii_strcasecmp(text, named[i].name) == 0)
            return true;
    }
    text += *text == '#';
    size_t length = strlen(text);
    if ((length != 3 && length != 6) || strspn(text, "0123456789abcdefABCDEF") != length)
        return false;
    *colour = 0;
    for (size_t digit = 0; digit < 6; digit++)
        *colour = *colour << 4 | (SpColour)g_ascii_xdigit_value(text[digit * length / 6]);
    return true;
}

/* The colours of graphs and charts, as 0xRRGGBB. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t SpColour;

/* So many series' colours stay apart in greyscale, and with any one kind of colour blindness. */
#define SP_GREY_SAFE_COLOURS 8

/* The fill for the category or series with this number. Neighbours always differ in lightness. */
SpColour sp_series_colour(size_t index);

/* The same for lines and dots, which must show on both light and dark backgrounds. These repeat
 * sooner, so shapes and dashes have to tell them apart too. */
SpColour sp_line_colour(size_t index);

/* From pale at 0 to dark red at 1. */
SpColour sp_heat_colour(double fraction);

/* From the first of `count` stops at 0 to the last at 1. There are at least two. */
SpColour sp_ramp_colour(const SpColour *stops, size_t count, double fraction);

/* `from` at 0, and `to` at 1. */
SpColour sp_blend_colours(SpColour from, SpColour to, double fraction);

/* Black or white, whichever reads better on `fill`. */
SpColour sp_ink_on(SpColour fill);

/* Hexadecimal digits, three or six and with or without "#", or a plain name such as "blue". */
bool sp_parse_colour(const char *text, SpColour *colour);

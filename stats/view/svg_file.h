/* Saves a picture that was drawn as SVG; rsvg-convert makes a PDF or PNG of it. */
#pragma once

#include "util/error.h"

/* PNG pixels for each of the SVG's, which makes 300 dots to the inch. */
#define SP_PRINT_ZOOM (300.0 / 96)

/* Writes a PDF or PNG if `path` ends so, and else the SVG itself. */
bool sp_svg_save(const GString *svg, const char *path, double png_zoom, GError **error);

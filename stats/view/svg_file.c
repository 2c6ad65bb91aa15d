#include "stats/view/svg_file.h"

#include <math.h>

#include "util/output.h"
#include "util/path.h"
#include "util/process.h"

#define PACKAGE "librsvg (the package librsvg2-bin on Debian)"
#define MOST_PNG_SIDE 16000.0 /* in pixels; the zoom gives way to it */

/* The number after the first `start`, which is an attribute of the root element. */
static double root_length(const GString *svg, const char *start)
{
    const char *found = strstr(svg->str, start);
    g_assert(found);
    return g_ascii_strtod(found + strlen(start), NULL);
}

bool sp_svg_save(const GString *svg, const char *path, double png_zoom, GError **error)
{
    SpSpan text = {svg->str, svg->len};
    if (sp_has_extension(path, "pdf")) {
        const char *argv[] = {"rsvg-convert", "--unlimited", "--format=pdf", NULL};
        return sp_process_run_to_file(argv, text, PACKAGE, path, error);
    }
    if (sp_has_extension(path, "png")) {
        double side = fmax(root_length(svg, " width=\""), root_length(svg, " height=\""));
        g_autofree char *zoom = g_strdup_printf("--zoom=%g", fmin(png_zoom, MOST_PNG_SIDE / side));
        const char *argv[] = {"rsvg-convert", "--unlimited", "--format=png", zoom, NULL};
        return sp_process_run_to_file(argv, text, PACKAGE, path, error);
    }
    return sp_output_write_file(path, text, error);
}

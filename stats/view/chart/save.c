/* Writes a chart to a file. */
#include "stats/view/chart/chart.h"
#include "stats/view/svg_file.h"
#include "util/path.h"

static bool is_stream(const char *path)
{
    return g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout") ||
           g_str_equal(path, "/dev/null");
}

bool sp_chart_check_path(const char *path, GError **error)
{
    if (is_stream(path) || sp_has_extension(path, "svg") || sp_has_extension(path, "pdf") ||
        sp_has_extension(path, "png"))
        return true;
    return sp_fail_at(error, path, 0, "a chart's name must end in .svg, .pdf or .png");
}

bool sp_chart_save(const SpChart *chart, const SpChartStyle *style, const char *path,
                   SpNotes *notes, GError **error)
{
    if (!sp_chart_check_path(path, error))
        return false;
    g_autoptr(GString) svg = sp_chart_svg(chart, style, notes);
    return sp_svg_save(svg, path, style->exact_pixels ? 1 : SP_PRINT_ZOOM, error);
}

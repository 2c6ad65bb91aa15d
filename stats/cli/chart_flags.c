#include "stats/cli/chart_flags.h"

#include <math.h>

#define MIN_WIDTH 240
#define MIN_HEIGHT 160
#define MAX_SIDE 16000
#define PIXELS_A_POINT (96 / 72.0)
#define MIN_FONT_POINTS 4
#define MAX_FONT_POINTS 72
#define MIN_WIDTH_IN_EMS 15
#define MIN_HEIGHT_IN_EMS 10
#define MAX_LIMIT 1e299

#define AT(field) offsetof(SpChartFlags, field)

const SpFlag sp_chart_flags[] = {
    {"title", 0, SP_FLAG_TEXT, AT(title), "TEXT", "The chart's title ('' for none)"},
    {"xlabel", 0, SP_FLAG_TEXT, AT(xlabel), "TEXT", "The title of its axis of jobs"},
    {"ylabel", 0, SP_FLAG_TEXT, AT(ylabel), "TEXT", "The title of its value axis"},
    {"size", 0, SP_FLAG_TEXT, AT(size), "WxH",
     "Its size: 800x500 in pixels, or 3.3x2.2in, cm, mm or pt (default: to fit the data)"},
    {"log", 0, SP_FLAG_SWITCH, AT(log), NULL, "A logarithmic value axis"},
    {"ylim", 0, SP_FLAG_TEXT, AT(ylim), "MIN:MAX",
     "The range of the value axis; either end may be left out. What is cut off is labelled"},
    {"xlim", 0, SP_FLAG_TEXT, AT(xlim), "MIN:MAX", "The range of an x axis of numbers"},
    {"value-labels", 0, SP_FLAG_SWITCH, AT(value_labels), NULL,
     "Write each value on the chart; in a scatter plot, each name"},
    {"legend", 0, SP_FLAG_TEXT, AT(legend), "top|right|none", "Where the legend goes"},
    {"colors", 0, SP_FLAG_TEXT, AT(colors), "LIST",
     "The series' colours, or a heat map's scale, as in '#1f77b4,orange,gray'"},
    {"font-size", 0, SP_FLAG_REAL, AT(font_size), "PT", "The size of labels, in points"},
    {"rename", 0, SP_FLAG_LIST, AT(rename), "OLD=NEW",
     "Another name for a job, a stat, an axis or a value"},
    {0},
};

/* Takes any unit off the end of `length`, and returns its size in pixels, or else `otherwise`. */
static double take_unit(SpSpan *length, double otherwise)
{
    static const struct {
        const char *name;
        double pixels;
    } units[] = {
        {"px", 1}, {"in", 96}, {"cm", 96 / 2.54}, {"mm", 96 / 25.4}, {"pt", PIXELS_A_POINT}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (sp_span_ends_with(*length, units[i].name)) {
            length->length -= strlen(units[i].name);
            return units[i].pixels;
        }
    }
    return otherwise;
}

static bool parse_size(const char *size, SpChartStyle *style, GError **error)
{
    const char *cross = strchr(size, 'x');
    if (cross && cross[1] == 'x') /* 800pxx500px */
        cross++;
    SpSpan width = cross ? sp_span_between(size, cross) : sp_span_of(size);
    SpSpan height = sp_span_of(cross ? cross + 1 : "");
    double height_unit = take_unit(&height, 1);
    double width_unit = take_unit(&width, height_unit);
    if (!sp_parse_double(width, &style->width) || !sp_parse_double(height, &style->height))
        return sp_fail(error, "--size '%s' is not a size; try 800x500 or 3.3x2.2in", size);

    style->width *= width_unit;
    style->height *= height_unit;
    style->exact_pixels = width_unit == 1 && height_unit == 1;
    if (!(style->width >= MIN_WIDTH && style->height >= MIN_HEIGHT))
        return sp_fail(error,
                       "--size %s is under %dx%d pixels, which leaves no room for labels; "
                       "for inches, write it like 6x4in",
                       size, MIN_WIDTH, MIN_HEIGHT);
    if (style->width > MAX_SIDE || style->height > MAX_SIDE)
        return sp_fail(error, "--size %s is over %d pixels a side", size, MAX_SIDE);
    return true;
}

static bool parse_end(SpSpan text, SpOptionalReal *end)
{
    text = sp_span_trim(text);
    end->given = text.length > 0;
    text.length -= sp_span_ends_with(text, "%");
    return !end->given ||
           ((sp_parse_double(text, &end->value) || sp_parse_size(text, &end->value)) &&
            fabs(end->value) <= MAX_LIMIT);
}

static bool parse_range(const char *flag, const char *text, SpChartRange *range, GError **error)
{
    if (!text)
        return true;
    const char *colon = strchr(text, ':');
    if (!colon || !parse_end(sp_span_between(text, colon), &range->low) ||
        !parse_end(sp_span_of(colon + 1), &range->high) || !(range->low.given || range->high.given))
        return sp_fail(error, "%s takes MIN:MAX, as in 0.8:1.5 or :2, not '%s'", flag, text);
    if (range->low.given && range->high.given && range->low.value >= range->high.value)
        return sp_fail(error, "%s %s is empty; the lower end comes first", flag, text);
    return true;
}

static bool parse_colours(const char *list, SpChartColours *colours, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    if (!names[0] || g_strv_length(names) > SP_CHART_MOST_COLOURS)
        return sp_fail(error, "--colors takes from 1 to %d colours", SP_CHART_MOST_COLOURS);
    for (char **name = names; *name; name++) {
        if (!sp_parse_colour(g_strstrip(*name), &colours->items[colours->count++]))
            return sp_fail(error,
                           "--colors: '%s' is no colour; write it like '#1f77b4', or use a plain "
                           "name such as blue or gray",
                           *name);
    }
    return true;
}

static bool set_font_size(double points, SpChartStyle *style, GError **error)
{
    if (points < MIN_FONT_POINTS || points > MAX_FONT_POINTS)
        return sp_fail(error, "--font-size is from %d to %d points", MIN_FONT_POINTS,
                       MAX_FONT_POINTS);
    double em = style->font_size = points * PIXELS_A_POINT;
    if (style->width > 0 &&
        (style->width < MIN_WIDTH_IN_EMS * em || style->height < MIN_HEIGHT_IN_EMS * em))
        return sp_fail(error, "--font-size %g leaves no room for a chart in that --size", points);
    return true;
}

static SpLegendPlace legend_place(const char *name)
{
    if (!name)
        return SP_LEGEND_AUTO;
    if (g_str_equal(name, "none"))
        return SP_LEGEND_NONE;
    return g_str_equal(name, "top") ? SP_LEGEND_TOP : SP_LEGEND_RIGHT;
}

static bool make_style(const SpChartFlags *flags, SpChartStyle *style, GError **error)
{
    *style = (SpChartStyle){
        .title = flags->title,
        .value_title = flags->ylabel,
        .category_title = flags->xlabel,
        .log = flags->log,
        .value_labels = flags->value_labels,
        .legend = legend_place(flags->legend),
    };
    for (char **rule = flags->rename; rule && *rule; rule++) {
        if (!strchr(*rule, '='))
            return sp_fail(error, "--rename takes OLD=NEW, not '%s'", *rule);
    }
    return (!flags->size || parse_size(flags->size, style, error)) &&
           parse_range("--ylim", flags->ylim, &style->value_range, error) &&
           parse_range("--xlim", flags->xlim, &style->x_range, error) &&
           (!flags->colors || parse_colours(flags->colors, &style->colours, error)) &&
           (!flags->font_size.given || set_font_size(flags->font_size.value, style, error));
}

bool sp_check_chart_flags(const SpChartFlags *flags, const char *path, GError **error)
{
    SpChartStyle style;
    return !path || (sp_chart_check_path(path, error) && make_style(flags, &style, error));
}

/* The values of a chart of changes run across, so there either flag gives their range or title. */
static bool suit_ranges(const SpChart *chart, const SpChartFlags *flags, SpChartStyle *style,
                        GError **error)
{
    bool goes_across = sp_chart_kind(chart) == SP_CHART_CHANGES;
    if (goes_across && flags->xlabel && flags->ylabel)
        return sp_fail(error, "a chart of changes has one axis to name; give --xlabel or --ylabel");
    if (goes_across && flags->xlabel)
        style->value_title = flags->xlabel;
    if (flags->xlim && goes_across && !flags->ylim) {
        style->value_range = style->x_range;
        style->x_range = (SpChartRange){0};
    } else if (flags->xlim && !sp_chart_has_numeric_x(chart)) {
        return sp_fail(error, "--xlim needs numbers along the bottom, as lines and scatter plots "
                              "have; choose bars with --where");
    }
    SpOptionalReal lowest =
        style->value_range.low.given ? style->value_range.low : style->value_range.high;
    if (flags->log && !goes_across && lowest.given && lowest.value <= 0)
        return sp_fail(error, "a logarithmic axis can't reach %g; give --ylim a positive end",
                       lowest.value);
    return true;
}

bool sp_save_chart(SpChart *chart, const SpChartFlags *flags, const char *path, GError **error)
{
    SpChartStyle style;
    g_auto(SpNotes) notes = {0};
    if (!make_style(flags, &style, error) || !suit_ranges(chart, flags, &style, error) ||
        !sp_chart_rename(chart, flags->rename, error) ||
        !sp_chart_save(chart, &style, path, &notes, error))
        return false;
    sp_notes_print(&notes, NULL);
    return true;
}

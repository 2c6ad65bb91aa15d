#include "stats/view/chart/drawing.h"

#include "stats/view/chart/fit.h"

#define AXIS_TITLE_LINES 3

double sp_least_label_size(const SpDrawing *drawing)
{
    return drawing->style->font_size > 0 ? SP_LABEL_SIZE : SP_SMALLEST_SIZE;
}

bool sp_is_in_view(const SpDrawing *drawing, size_t category)
{
    const SpChartCategory *place = sp_chart_category(drawing->chart, category);
    SpChartRange range = drawing->style->x_range;
    if (!place->is_bin)
        return sp_range_side(range, place->x) == 0;
    return !(range.low.given && place->x_end <= range.low.value) &&
           !(range.high.given && place->x >= range.high.value);
}

char *sp_value_label(const SpDrawing *drawing, double value)
{
    char number[SP_NUMBER_SIZE];
    return g_strconcat(drawing->kind == SP_CHART_CHANGES && value > 0 ? "+" : "",
                       sp_format_brief(number, value),
                       g_strcmp0(drawing->chart->labels.unit, "%") == 0 ? "%" : "", NULL);
}

double sp_stack_end(const SpDrawing *drawing, size_t category, int sign)
{
    double sum = 0;
    for (size_t series = 0; series < drawing->n_series; series++)
        sum += fmax(sign * sp_chart_value(drawing->chart, series, category), 0);
    return sign * fmin(sum, SP_CHART_LARGEST);
}

bool sp_interval_is_cut(const SpDrawing *drawing, const SpChartPoint *point)
{
    SpChartRange range = drawing->style->value_range;
    return sp_range_side(range, point->low) || sp_range_side(range, point->high);
}

bool sp_shows_reference(const SpDrawing *drawing, const SpScale *scale)
{
    double reference = drawing->chart->reference;
    return scale->n_ticks && sp_scale_holds(scale->kind, reference) &&
           sp_range_side(drawing->style->value_range, reference) == 0;
}

double sp_bar_base(const SpDrawing *drawing, const SpScale *scale)
{
    if (scale->kind != SP_SCALE_LOG)
        return 0;
    return drawing->chart->reference > 0 ? drawing->chart->reference : scale->low;
}

bool sp_is_gap(const SpDrawing *drawing, size_t series, size_t category, SpMarkKind *mark)
{
    double value = sp_chart_value(drawing->chart, series, category);
    bool is_bar = drawing->kind == SP_CHART_BARS || drawing->kind == SP_CHART_ROWS;
    if (isnan(value) && drawing->kind == SP_CHART_SCATTER)
        return false; /* each point belongs to one series */
    if (value == 0 && drawing->kind == SP_CHART_HISTOGRAM)
        return false;
    if (isnan(value))
        *mark = SP_MARK_MISSING;
    else if (!sp_scale_holds(drawing->scale_kind, value))
        *mark = SP_MARK_OFF_SCALE;
    else if (is_bar && value == 0)
        *mark = SP_MARK_ZERO;
    else
        return false;
    return true;
}

bool sp_is_stack_gap(const SpDrawing *drawing, size_t category, SpMarkKind *mark)
{
    bool all_zero = true;
    for (size_t series = 0; series < drawing->n_series; series++) {
        if (sp_is_gap(drawing, series, category, mark))
            return true;
        all_zero &= sp_chart_value(drawing->chart, series, category) == 0;
    }
    *mark = SP_MARK_ZERO;
    return all_zero && drawing->n_series > 0;
}

static void append_name(GString *text, const char *name)
{
    if (name && *name)
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
}

void sp_hover_point(SpDrawing *drawing, size_t series, size_t category)
{
    const SpChart *chart = drawing->chart;
    const SpChartPoint *point = sp_chart_point(chart, series, category);
    const char *unit = chart->labels.unit;
    GString *text = drawing->canvas.hover;
    append_name(text, sp_chart_category(chart, category)->group);
    append_name(text, sp_chart_category(chart, category)->label);
    append_name(text, sp_chart_series_name(chart, series));
    g_string_append(text, text->len ? ": " : "");

    char number[SP_NUMBER_SIZE];
    bool absent = sp_value_is_absent(point->value);
    g_string_append(text, absent ? "no data" : sp_value_format(number, point->value));
    if (unit && !absent)
        g_string_append_printf(text, "%s%s", g_str_equal(unit, "%") ? "" : " ", unit);
    if (drawing->kind == SP_CHART_SCATTER)
        g_string_append_printf(text, " at %s",
                               sp_format_double(number, sp_chart_category(chart, category)->x));
    if (point->has_interval && !absent) {
        g_string_append_printf(text, " [%s, ", sp_format_double(number, point->low));
        g_string_append_printf(text, "%s]", sp_format_double(number, point->high));
    }
    if (point->note)
        g_string_append_printf(text, " (%s)", point->note);
}

void sp_note_crowding(SpDrawing *drawing, size_t left_out, bool shortened)
{
    if (left_out)
        sp_notes_add(drawing->notes, SP_NOTE_WARNING, NULL, 0,
                     "the chart has no room for %zu of its labels; "
                     "draw fewer jobs, or give a larger --size",
                     left_out);
    if (shortened)
        sp_notes_add(drawing->notes, SP_NOTE_HINT, NULL, 0,
                     "long labels were shortened; a larger --size has room for more");
}

GPtrArray *sp_paragraph(const char *text, double size, double room, guint most)
{
    GPtrArray *lines = sp_wrap_label(text ? text : "", size, room, most);
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *whole = lines->pdata[i];
        lines->pdata[i] = sp_fit_label(whole, size, room);
    }
    return lines;
}

GPtrArray *sp_axis_title_lines(const char *title, double length, double depth)
{
    double lines = fmin(depth / (SP_AXIS_TITLE_SIZE * SP_LEADING), AXIS_TITLE_LINES);
    return sp_paragraph(title, SP_AXIS_TITLE_SIZE, length, (guint)fmax(lines, 1));
}

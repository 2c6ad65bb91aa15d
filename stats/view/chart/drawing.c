#include "stats/view/chart/drawing.h"

#include "stats/view/chart/fit.h"

#define AXIS_TITLE_LINES 3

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

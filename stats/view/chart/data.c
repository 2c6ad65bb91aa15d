#include "stats/view/chart/data.h"

static const char *keep(SpChart *chart, const char *text)
{
    return text && *text ? g_string_chunk_insert_const(chart->strings, text) : NULL;
}

SpChart *sp_chart_new(SpChartKind kind, const SpChartLabels *labels)
{
    SpChart *chart = g_new0(SpChart, 1);
    chart->kind = kind;
    chart->series = g_array_new(false, false, sizeof(SpChartSeries));
    chart->categories = g_array_new(false, false, sizeof(SpChartCategory));
    chart->reference = kind == SP_CHART_CHANGES ? 0 : NAN;
    chart->strings = g_string_chunk_new(1024);
    chart->aliases = g_hash_table_new(g_str_hash, g_str_equal);
    chart->lower_panels = g_ptr_array_new();
    chart->labels = (SpChartLabels){
        .title = keep(chart, labels->title),
        .value = keep(chart, labels->value),
        .unit = keep(chart, labels->unit),
        .category = keep(chart, labels->category),
        .series = keep(chart, labels->series),
        .note = keep(chart, labels->note),
        .noise = keep(chart, labels->noise),
    };
    return chart;
}

void sp_chart_free(SpChart *chart)
{
    if (!chart)
        return;
    for (guint i = 0; i < chart->series->len; i++)
        g_array_unref(g_array_index(chart->series, SpChartSeries, i).points);
    for (guint i = 0; i < chart->lower_panels->len; i++)
        sp_chart_free(chart->lower_panels->pdata[i]);
    g_ptr_array_unref(chart->lower_panels);
    g_hash_table_unref(chart->aliases);
    g_array_unref(chart->series);
    g_array_unref(chart->categories);
    g_string_chunk_free(chart->strings);
    g_free(chart);
}

size_t sp_chart_add_series(SpChart *chart, const char *name)
{
    SpChartSeries series = {keep(chart, name), g_array_new(false, true, sizeof(SpChartPoint))};
    g_array_append_val(chart->series, series);
    return chart->series->len - 1;
}

static size_t add_category(SpChart *chart, SpChartCategory category)
{
    category.group = keep(chart, category.group);
    category.label = g_string_chunk_insert(chart->strings, category.label ? category.label : "");
    g_array_append_val(chart->categories, category);
    return chart->categories->len - 1;
}

size_t sp_chart_add_category(SpChart *chart, const char *group, const char *label)
{
    return add_category(chart, (SpChartCategory){.group = group, .label = label, .x = NAN});
}

size_t sp_chart_add_summary(SpChart *chart, const char *label)
{
    return add_category(chart, (SpChartCategory){.label = label, .x = NAN, .is_summary = true});
}

static bool is_drawable(double value)
{
    return fabs(value) <= SP_CHART_LARGEST;
}

size_t sp_chart_add_x(SpChart *chart, double x, const char *label)
{
    char number[SP_NUMBER_SIZE];
    SpChartCategory category = {
        .label = label ? label : sp_format_double(number, x),
        .x = is_drawable(x) ? x : NAN,
        .is_number = !label,
    };
    return add_category(chart, category);
}

size_t sp_chart_add_bin(SpChart *chart, double low, double high, const char *label)
{
    g_assert(is_drawable(low) && is_drawable(high));
    return add_category(chart,
                        (SpChartCategory){.label = label, .x = low, .x_end = high, .is_bin = true});
}

void sp_chart_add_alias(SpChart *chart, const char *name, const char *shown)
{
    if (*name && *shown)
        g_hash_table_insert(chart->aliases, (char *)keep(chart, name), (char *)keep(chart, shown));
}

SpChartKind sp_chart_kind(const SpChart *chart)
{
    return chart->kind;
}

bool sp_chart_has_panels(const SpChart *chart)
{
    return chart->lower_panels->len > 0;
}

bool sp_chart_has_numeric_x(const SpChart *chart)
{
    bool numeric = chart->kind == SP_CHART_LINES || chart->kind == SP_CHART_STEPS ||
                   chart->kind == SP_CHART_SCATTER ||
                   (chart->categories->len && sp_chart_category(chart, 0)->is_bin);
    for (guint i = 0; numeric && i < chart->categories->len; i++)
        numeric = !isnan(sp_chart_category(chart, i)->x);
    return numeric && chart->categories->len > 0;
}

void sp_chart_set(SpChart *chart, size_t series, size_t category, SpChartPoint point)
{
    g_assert(series < chart->series->len && category < chart->categories->len);
    GArray *points = g_array_index(chart->series, SpChartSeries, series).points;
    if (category >= points->len)
        g_array_set_size(points, (guint)category + 1);
    point.note = keep(chart, point.note);
    point.has_interval &= is_drawable(point.low) && is_drawable(point.high);
    g_array_index(points, SpChartPoint, category) = point;
}

void sp_chart_set_reference(SpChart *chart, double value)
{
    chart->reference = is_drawable(value) ? value : NAN;
}

SpChart *sp_chart_add_panel(SpChart *chart, const char *value, const char *unit)
{
    g_assert(chart->kind <= SP_CHART_LINES);
    SpChart *panel = sp_chart_new(chart->kind, &(SpChartLabels){.value = value, .unit = unit});
    for (guint i = 0; i < chart->series->len; i++)
        sp_chart_add_series(panel, sp_chart_series_name(chart, i));
    g_array_append_vals(panel->categories, chart->categories->data, chart->categories->len);
    panel->reference = chart->reference;
    g_ptr_array_add(chart->lower_panels, panel);
    return panel;
}

const SpChartPoint *sp_chart_point(const SpChart *chart, size_t series, size_t category)
{
    static const SpChartPoint missing = {0};
    const GArray *points = g_array_index(chart->series, SpChartSeries, series).points;
    return category < points->len ? &g_array_index(points, SpChartPoint, category) : &missing;
}

double sp_chart_value(const SpChart *chart, size_t series, size_t category)
{
    double value = sp_value_to_double(sp_chart_point(chart, series, category)->value);
    return is_drawable(value) ? value : NAN;
}

bool sp_chart_starts_group(const SpChart *chart, size_t category)
{
    if (category == 0)
        return false;
    const SpChartCategory *before = sp_chart_category(chart, category - 1);
    const SpChartCategory *here = sp_chart_category(chart, category);
    return before->is_summary != here->is_summary || g_strcmp0(before->group, here->group) != 0;
}

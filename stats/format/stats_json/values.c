#include "stats/format/stats_json/values.h"

#include <math.h>

#define MAX_WHOLE_DOUBLE 9e18

SpValue sp_gem5_value(double number)
{
    bool is_whole = fabs(number) < MAX_WHOLE_DOUBLE && number == floor(number);
    return is_whole ? sp_value_integer((int64_t)number) : sp_value_real(number);
}

SpValue sp_gem5_number(const SpJson *number)
{
    SpValue value = sp_json_number(number);
    bool is_integer = value.kind == SP_VALUE_EXACT && value.scale == 0;
    return is_integer || sp_value_is_absent(value) ? value
                                                   : sp_gem5_value(sp_value_to_double(value));
}

static const char *text_of(const SpJson *object, const char *key)
{
    const char *text = sp_json_string(sp_json_get(object, key));
    return text ? text : "";
}

static double real_of(const SpJson *object, const char *key)
{
    return sp_value_to_double(sp_json_number(sp_json_get(object, key)));
}

/* A count is a scalar since v24, and a bare number before. */
static SpValue count_of(const SpJson *item)
{
    return sp_gem5_number(sp_json_is(item, SP_JSON_OBJECT) ? sp_json_get(item, "value") : item);
}

/* Of an average over time, the JSON has the last value and not the average that its name says. */
static bool is_time_average(const char *name, SpSpan unit)
{
    return sp_span_ends_with(unit, "/Tick)") || g_str_has_suffix(name, ".tagsInUse") ||
           g_str_has_suffix(name, ".notIdleFraction");
}

static void put_described(SpStatSink *sink, SpValue value, const SpJson *scalar)
{
    SpSpan unit = sp_span_of(text_of(scalar, "unit"));
    if (is_time_average(sp_sink_name(sink), unit))
        return;
    if (sp_span_starts_with(unit, "(") && sp_span_ends_with(unit, ")"))
        unit = (SpSpan){unit.data + 1, unit.length - 2};
    g_autofree char *bare = g_strndup(unit.data, unit.length);
    sp_sink_put(sink, value, bare, text_of(scalar, "description"));
}

static void put_element(SpStatSink *sink, const char *element, SpValue value, const SpJson *scalar)
{
    size_t mark = sp_sink_enter(sink, "::", sp_span_of(element));
    put_described(sink, value, scalar);
    sp_sink_leave(sink, mark);
}

const SpJson *sp_gem5_vector_elements(const SpJson *stat)
{
    if (!g_str_equal(text_of(stat, "type"), "Vector"))
        return NULL;
    const SpJson *elements = sp_json_get_as(stat, "value", SP_JSON_OBJECT);
    return elements ? elements : stat;
}

/* A vector of one is printed as a scalar, unless it is a row of a matrix. */
static SpValue put_vector(SpStatSink *sink, const SpJson *elements, bool is_row)
{
    size_t count = 0;
    const SpJson *last = NULL;
    SpValue total = sp_value_integer(0);
    SP_JSON_EACH (element, elements) {
        if (!sp_json_is(element, SP_JSON_OBJECT))
            continue;
        count++;
        last = element;
        total = sp_value_add(total, count_of(element));
    }
    if (count == 1 && !is_row) {
        put_described(sink, total, last);
        return total;
    }
    SP_JSON_EACH (element, elements) {
        if (sp_json_is(element, SP_JSON_OBJECT))
            put_element(sink, element->key, count_of(element), element);
    }
    if (count > 1 && !sp_json_get(elements, "total"))
        put_element(sink, "total", total, last);
    return total;
}

static void put_matrix(SpStatSink *sink, const SpJson *rows)
{
    SpValue total = sp_value_integer(0);
    SP_JSON_EACH (row, rows) {
        size_t mark = sp_sink_enter(sink, "_", sp_span_of(row->key));
        total = sp_value_add(total, put_vector(sink, sp_gem5_vector_elements(row), true));
        sp_sink_leave(sink, mark);
    }
    if (sp_json_count(rows) > 1)
        put_element(sink, "total", total, NULL);
}

typedef struct {
    const SpJson *counts;
    double size; /* of a bucket */
    double min;
    double max;
    SpValue samples;
    double first_used; /* the place of the first bucket that isn't empty; NaN if none is */
} Distribution;

/* A histogram's `min` and `max` are its bounds. Of other distributions they are the extremes that
 * were seen. */
static bool is_histogram(const Distribution *dist)
{
    return dist->max - dist->min + 1 == dist->size * (double)sp_json_count(dist->counts);
}

/* The JSON doesn't say where the buckets begin. NaN unless the least sample settles that. */
static double lower_bound(const Distribution *dist, bool underflows)
{
    if (is_histogram(dist))
        return dist->min;
    if (underflows)
        return NAN;
    if (isnan(dist->first_used) || floor(dist->min / dist->size) == dist->first_used)
        return 0;
    return dist->size == 1 ? dist->min - dist->first_used : NAN;
}

static void put_buckets(SpStatSink *sink, const Distribution *dist, double low)
{
    SP_JSON_EACH (count, dist->counts) {
        double high = low + dist->size - 1;
        g_autofree char *range =
            low < high ? g_strdup_printf("%g-%g", low, high) : g_strdup_printf("%g", low);
        sp_sink_put_as(sink, "::", range, count_of(count), "Count");
        low += dist->size;
    }
}

static void put_moments(SpStatSink *sink, const SpJson *stat, const Distribution *dist)
{
    double n = sp_value_to_double(dist->samples);
    double sum = real_of(stat, "sum");
    double variance = (n * real_of(stat, "sum_squared") - sum * sum) / (n * (n - 1));
    sp_sink_put_as(sink, "::", "samples", dist->samples, "Count");
    sp_sink_put_as(sink, "::", "mean", sp_gem5_value(sum / n), "");
    if (real_of(stat, "logs") != 0)
        sp_sink_put_as(sink, "::", "gmean", sp_gem5_value(exp(real_of(stat, "logs") / n)), "");
    sp_sink_put_as(sink, "::", "stdev", sp_gem5_value(sqrt(variance)), "");
}

static void put_distribution(SpStatSink *sink, const SpJson *stat)
{
    SpValue underflows = sp_gem5_number(sp_json_get(stat, "underflow"));
    SpValue overflows = sp_gem5_number(sp_json_get(stat, "overflow"));
    Distribution dist = {sp_json_get(stat, "value"), real_of(stat, "bin_size"),
                         real_of(stat, "min"),       real_of(stat, "max"),
                         sp_value_integer(0),        NAN};
    double place = 0;
    SP_JSON_EACH (count, dist.counts) {
        if (isnan(dist.first_used) && sp_value_to_double(count_of(count)) > 0)
            dist.first_used = place;
        dist.samples = sp_value_add(dist.samples, count_of(count));
        place++;
    }
    if (is_histogram(&dist)) /* gem5 leaves these two unset there */
        underflows = overflows = sp_value_integer(0);
    dist.samples = sp_value_add(dist.samples, sp_value_add(underflows, overflows));

    put_moments(sink, stat, &dist);
    double low = lower_bound(&dist, sp_value_to_double(underflows) > 0);
    if (!isnan(low))
        put_buckets(sink, &dist, low);
    if (!is_histogram(&dist) || real_of(stat, "logs") == 0) {
        sp_sink_put_as(sink, "::", "underflows", underflows, "Count");
        sp_sink_put_as(sink, "::", "overflows", overflows, "Count");
        sp_sink_put_as(sink, "::", "min_value", sp_gem5_value(dist.min), "");
        sp_sink_put_as(sink, "::", "max_value", sp_gem5_value(dist.max), "");
    }
    sp_sink_put_as(sink, "::", "total", dist.samples, "Count");
}

static void put_sparse_histogram(SpStatSink *sink, const SpJson *counts)
{
    SpValue samples = sp_value_integer(0);
    SP_JSON_EACH (count, counts) {
        g_autofree char *name = g_strdup_printf("%g", g_ascii_strtod(count->key, NULL));
        put_element(sink, name, count_of(count), count);
        samples = sp_value_add(samples, count_of(count));
    }
    sp_sink_put_as(sink, "::", "samples", samples, "Count");
}

bool sp_gem5_put_statistic(SpStatSink *sink, const SpJson *stat)
{
    const char *type = text_of(stat, "type");
    if (g_str_equal(type, "Scalar"))
        put_described(sink, count_of(stat), stat);
    else if (g_str_equal(type, "Vector"))
        put_vector(sink, sp_gem5_vector_elements(stat), false);
    else if (g_str_equal(type, "Vector2d"))
        put_matrix(sink, sp_json_get_as(stat, "value", SP_JSON_OBJECT));
    else if (g_str_equal(type, "Distribution"))
        put_distribution(sink, stat);
    else if (g_str_equal(type, "SparseHist"))
        put_sparse_histogram(sink, sp_json_get_as(stat, "value", SP_JSON_OBJECT));
    else
        return false;
    return true;
}

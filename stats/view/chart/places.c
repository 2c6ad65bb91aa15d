#include "stats/view/chart/places.h"

#include "stats/view/chart/fit.h"

#define GROUP_GAP 0.6 /* of a slot */
#define MOST_LABELLED_TICKS 16
#define LOG_FROM_RATIO 8.0
#define INSET 14.0 /* keeps the outermost points off the frame */
#define TICK_PITCH 60.0

double sp_count_slots(const SpChart *chart)
{
    double slots = 0;
    for (guint i = 0; i < chart->categories->len; i++)
        slots += 1 + (sp_chart_starts_group(chart, i) ? GROUP_GAP : 0);
    return fmax(slots, 1);
}

static void place_evenly(SpPlaces *places, const SpChart *chart, double left, double right)
{
    places->slot = (right - left) / sp_count_slots(chart);
    for (guint i = 0; i < chart->categories->len; i++) {
        left += sp_chart_starts_group(chart, i) ? GROUP_GAP * places->slot : 0;
        places->centres[i] = left + places->slot / 2;
        left += places->slot;
    }
}

static int by_x(const void *a, const void *b, void *chart)
{
    double x = sp_chart_category(chart, *(const size_t *)a)->x;
    double y = sp_chart_category(chart, *(const size_t *)b)->x;
    return (x > y) - (x < y);
}

static double x_at(const SpPlaces *places, const SpChart *chart, size_t rank)
{
    return sp_chart_category(chart, places->order[rank])->x;
}

/* Whether the numbers lie more evenly on a log axis, as sizes that double do. */
static bool suits_log(const SpPlaces *places, const SpChart *chart, SpExtent extent)
{
    if (extent.low <= 0 || extent.high < LOG_FROM_RATIO * extent.low)
        return false;
    double linear_gap = 1;
    double log_gap = 1;
    for (size_t rank = 1; rank < chart->categories->len; rank++) {
        double before = x_at(places, chart, rank - 1);
        double here = x_at(places, chart, rank);
        linear_gap = fmin(linear_gap, (here - before) / (extent.high - extent.low));
        log_gap = fmin(log_gap, log(here / before) / log(extent.high / extent.low));
    }
    return log_gap > linear_gap;
}

/* Dots get an axis with round ends; lines and bins fill theirs. */
static SpScale round_scale(const SpDrawing *drawing, SpExtent extent, bool whole, double width)
{
    SpChartRange range = drawing->style->x_range;
    SpScale scale = sp_scale_within(SP_SCALE_LINEAR, extent, range, width / TICK_PITCH, whole);
    double pitch = sp_widest_tick(&scale, SP_LABEL_SIZE) + 2 * SP_GAP;
    if (pitch > TICK_PITCH)
        scale = sp_scale_within(SP_SCALE_LINEAR, extent, range, width / pitch, whole);
    if (drawing->kind != SP_CHART_SCATTER && !sp_range_is_given(range))
        sp_scale_trim(&scale, extent);
    return scale;
}

/* The ticks are the categories themselves. */
static SpScale labelled_scale(const SpPlaces *places, const SpDrawing *drawing, SpExtent extent)
{
    SpChartRange range = drawing->style->x_range;
    SpScale scale = {
        .low = range.low.given ? range.low.value : extent.low,
        .high = range.high.given ? range.high.value : extent.high,
    };
    bool is_log = scale.low > 0 && scale.high > 0 && suits_log(places, drawing->chart, extent);
    scale.kind = is_log ? SP_SCALE_LOG : SP_SCALE_LINEAR;
    return scale;
}

static void place_by_number(SpPlaces *places, const SpDrawing *drawing, double left, double right)
{
    const SpChart *chart = drawing->chart;
    size_t count = chart->categories->len;
    g_qsort_with_data(places->order, (int)count, sizeof(size_t), by_x, (void *)chart);
    SpExtent extent = {x_at(places, chart, 0), x_at(places, chart, count - 1)};
    bool whole = true;
    places->has_round_ticks = count > MOST_LABELLED_TICKS || drawing->kind != SP_CHART_LINES;
    for (size_t i = 0; i < count; i++) {
        const SpChartCategory *category = sp_chart_category(chart, i);
        whole &= category->x == floor(category->x);
        places->has_round_ticks |= category->is_number;
        if (category->is_bin)
            sp_extent_add(&extent, category->x_end);
    }

    double inset = fmax(INSET, (right - left) / (double)(count + 1) / 2);
    if (places->has_round_ticks) {
        places->scale = round_scale(drawing, extent, whole, right - left);
        inset = fmax(INSET, sp_widest_tick(&places->scale, SP_LABEL_SIZE) / 2 + 2);
    } else {
        places->scale = labelled_scale(places, drawing, extent);
    }
    places->scale.from = left + inset;
    places->scale.to = fmax(right - inset, places->scale.from);
    places->slot = (right - left) / (double)count;
    for (size_t i = 0; i < count; i++)
        places->centres[i] = sp_scale_beyond(&places->scale, sp_chart_category(chart, i)->x);
}

SpPlaces sp_places_new(const SpDrawing *drawing, double left, double right)
{
    size_t count = drawing->n_categories;
    SpPlaces places = {
        .centres = g_new(double, count),
        .order = g_new(size_t, count),
        .is_numeric = sp_chart_has_numeric_x(drawing->chart),
    };
    for (size_t i = 0; i < count; i++)
        places.order[i] = i;
    if (places.is_numeric)
        place_by_number(&places, drawing, left, right);
    else
        place_evenly(&places, drawing->chart, left, right);
    return places;
}

void sp_places_clear(SpPlaces *places)
{
    g_clear_pointer(&places->centres, g_free);
    g_clear_pointer(&places->order, g_free);
}

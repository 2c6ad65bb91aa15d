#include "stats/view/chart/spreads.h"

#include <math.h>

#include "stats/view/chart/plot_places.h"
#include "stats/view/chart/plot_words.h"

#define MOST_SERIES 64
#define COUNT_TOLERANCE 1e-6

static void clear_spread(void *data)
{
    SpSpread *spread = data;
    g_free(spread->name);
    g_array_unref(spread->bins);
}

void sp_spreads_clear(SpSpreads *spreads)
{
    g_clear_pointer(&spreads->items, g_array_unref);
    g_clear_pointer(&spreads->title, g_free);
}

double sp_spread_total(const SpSpread *spread)
{
    double total = spread->underflows + spread->overflows;
    for (guint i = 0; i < spread->bins->len; i++)
        total += g_array_index(spread->bins, SpBin, i).count;
    return total;
}

/* Takes `name`. */
static SpSpread *add_spread(SpSpreads *spreads, char *name)
{
    SpSpread spread = {name, g_array_new(false, false, sizeof(SpBin)), 0, 0};
    g_array_append_val(spreads->items, spread);
    return sp_spread_at(spreads, spreads->items->len - 1);
}

static bool has_buckets(const SpResults *results)
{
    for (guint column = 0; column < sp_results_width(results); column++) {
        const char *element = sp_stat_element(sp_results_measure(results, column)->name);
        if (g_ascii_isdigit(element[*element == '-']))
            return true;
    }
    return false;
}

static int by_stem(const void *a, const void *b)
{
    SpSpan left = sp_stat_stem(((const SpStatInfo *)a)->name);
    SpSpan right = sp_stat_stem(((const SpStatInfo *)b)->name);
    int order = strncmp(left.data, right.data, MIN(left.length, right.length));
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

/* A column, as the code that reads distributions wants it. */
typedef struct {
    SpStatInfo info; /* first, for by_stem() */
    guint column;
} Line;

/* Each distribution's lines together, though later runs may have added some. */
static GArray *list_lines(const SpResults *results)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    for (guint column = 0; column < sp_results_width(results); column++)
        g_array_append_vals(
            lines, &(Line){{.name = sp_results_measure(results, column)->name}, column}, 1);
    g_array_sort(lines, by_stem);
    return lines;
}

static void fill_from_vector(SpSpread *spread, const SpStatVector *vector)
{
    for (guint i = 0; i < vector->count; i++) {
        const char *element = sp_stat_element(vector->stats[i].info->name);
        double count = fmax(sp_value_to_double(vector->stats[i].value), 0);
        SpBin bin;
        if (sp_vector_bin(vector, i, &bin))
            g_array_append_val(spread->bins, bin);
        spread->underflows += g_str_equal(element, "underflows") ? count : 0;
        spread->overflows += g_str_equal(element, "overflows") ? count : 0;
    }
}

/* Buckets that have only numbers can't be averaged over runs that gave them other sizes. */
static bool check_bucket_sizes(const SpResults *results, const SpRow *row, GError **error)
{
    for (guint column = 0; column < sp_results_width(results); column++) {
        const char *element = sp_stat_element(sp_results_measure(results, column)->name);
        if (g_str_equal(element, "bucket_size") && sp_value_to_double(sp_row_sd(row, column)) > 0)
            return sp_fail(error,
                           "the runs of '%s' have buckets of different sizes; draw each, with "
                           "--each-repeat and without groups",
                           row->name);
    }
    return true;
}

static bool add_distributions(SpSpreads *spreads, const SpResults *results, const GArray *lines,
                              const SpRow *row, GError **error)
{
    g_autofree SpStat *stats = g_new0(SpStat, lines->len);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        stats[i] = (SpStat){.info = &line->info, .value = sp_row_value(row, line->column)};
    }
    g_autofree char *row_title = sp_plot_row_title(row);
    for (guint first = 0; first < lines->len;) {
        SpStatVector vector = sp_stat_vector_at(stats + first, lines->len - first);
        SpSpan stem = sp_stat_stem(stats[first].info->name);
        GString *name = g_string_new(results->rows->len > 1 ? row_title : "");
        if (vector.count < lines->len)
            g_string_append_printf(name, "%s%.*s", name->len ? ", " : "", (int)stem.length,
                                   stem.data);
        else if (!spreads->title)
            spreads->title = g_strndup(stem.data, stem.length);
        SpSpread *spread = add_spread(spreads, g_string_free(name, false));
        fill_from_vector(spread, &vector);
        if (fabs(sp_spread_total(spread) - vector.samples) > COUNT_TOLERANCE * vector.samples)
            return sp_fail(error,
                           "the buckets of '%s' hold %g of its %g samples; choose them all, as in "
                           "-s 'NAME::*', "
                           "and draw runs whose buckets differ apart, with --each-repeat",
                           row_title, sp_spread_total(spread), vector.samples);
        first += vector.count;
    }
    return check_bucket_sizes(results, row, error);
}

static bool find_distributions(SpSpreads *spreads, const SpPlotPlan *plan, GError **error)
{
    const SpResults *results = plan->results;
    if (results->baseline)
        return sp_fail(error, "ratios of buckets make no distribution; leave out --normalize");
    g_autoptr(GArray) lines = list_lines(results);
    for (guint i = 0; i < results->rows->len && spreads->items->len <= MOST_SERIES; i++) {
        const SpRow *row = sp_results_row(results, i);
        spreads->n_left_out += row->status != SP_RUN_OK;
        if (row->status == SP_RUN_OK && !add_distributions(spreads, results, lines, row, error))
            return false;
    }
    return true;
}

static bool has_any_value(const SpResults *results, guint column)
{
    for (guint row = 0; row < results->rows->len; row++) {
        if (!sp_value_is_absent(sp_row_value(sp_results_row(results, row), column)))
            return true;
    }
    return false;
}

static bool find_values(SpSpreads *spreads, SpPlotPlan *plan, GError **error)
{
    const SpResults *results = plan->results;
    for (guint column = 0; column < sp_results_width(results); column++) {
        const char *name = sp_results_measure(results, column)->name;
        if (!has_any_value(results, column))
            return sp_fail(error,
                           "%s has no value to draw; if it is a distribution, choose its buckets "
                           "with -s '%s::*'",
                           name, name);
        g_array_append_val(plan->columns, column);
    }
    if (plan->columns->len > 1 && !sp_plot_lists(plan->series, SP_AXIS_STAT))
        g_array_append_vals(plan->series, &(guint){SP_AXIS_STAT}, 1);
    if (!sp_plot_check_units(plan, error))
        return false;
    g_auto(SpStatWords) words = sp_plot_stat_words(plan);
    g_auto(SpPlotPlaces) places = sp_plot_places_new(plan, plan->series, words.names);
    spreads->title = sp_title_with_unit(words.titles->pdata[0], words.units->pdata[0]);
    for (guint i = 0; i < places.places->len; i++)
        add_spread(spreads, sp_plot_place_title(plan, plan->series, places.places->pdata[i], 0,
                                                plan->series->len));

    for (guint row = 0; row < results->rows->len; row++) {
        for (guint column = 0; column < plan->columns->len; column++) {
            double value = sp_value_to_double(sp_row_value(sp_results_row(results, row), column));
            guint place = sp_plot_place_of(&places, row, column);
            if (fabs(value) <= SP_CHART_LARGEST / 4 && place != SP_NO_PLACE)
                g_array_append_vals(sp_spread_at(spreads, place)->bins, &(SpBin){value, value, 1},
                                    1);
            else
                spreads->n_left_out++;
        }
    }
    return true;
}

bool sp_find_spreads(SpSpreads *spreads, SpPlotPlan *plan, GError **error)
{
    *spreads = (SpSpreads){g_array_new(false, false, sizeof(SpSpread)), has_buckets(plan->results),
                           NULL, 0};
    g_array_set_clear_func(spreads->items, clear_spread);
    if (spreads->are_buckets && plan->series->len)
        return sp_fail(
            error,
            "each row's distribution is a series here; in place of --series, use --group-by");
    if (!(spreads->are_buckets ? find_distributions(spreads, plan, error)
                               : find_values(spreads, plan, error)))
        return false;
    return spreads->items->len <= MOST_SERIES ||
           sp_fail(error,
                   "the chart would have over %d series; keep fewer with -s, --where or --group-by",
                   MOST_SERIES);
}

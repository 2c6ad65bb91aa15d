#include "stats/view/chart/spread_chart.h"

#include "stats/view/chart/plot_axes.h"
#include "stats/view/chart/plot_words.h"
#include "stats/view/chart/scale.h"
#include "stats/view/chart/spreads.h"

#define FEWEST_BINS 8
#define MOST_BINS 50
#define MOST_POINTS 5000000
#define EDGE_SLACK 1e-9 /* of a bin: 0.3 belongs to the bin that starts at 3 × 0.1 */

static SpBin *bin_at(const GArray *bins, guint index)
{
    return &g_array_index(bins, SpBin, index);
}

/* Those of all series, in order, with overlapping buckets and equal values made one. */
static GArray *common_bins(const SpSpreads *spreads)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(SpBin));
    for (guint i = 0; i < spreads->items->len; i++)
        g_array_append_vals(all, sp_spread_at(spreads, i)->bins->data,
                            sp_spread_at(spreads, i)->bins->len);
    return sp_merge_bins(all);
}

/* Bins of one round width around the distinct `values`. */
static GArray *even_bins(const GArray *values)
{
    GArray *bins = g_array_new(false, false, sizeof(SpBin));
    if (values->len == 0)
        return bins;
    double low = bin_at(values, 0)->low;
    double high = bin_at(values, values->len - 1)->low;
    bool are_whole = true;
    for (guint i = 0; i < values->len; i++)
        are_whole &= bin_at(values, i)->low == floor(bin_at(values, i)->low);
    double span = fmax(high - low, fmax(fabs(high) * 1e-6, 1e-280));
    double width = sp_round_up(span / CLAMP(2 * sqrt(values->len), FEWEST_BINS, MOST_BINS));
    width = are_whole ? fmax(width, 1) : width;
    double first = floor(low / width + EDGE_SLACK);
    int count = (int)(floor(high / width + EDGE_SLACK) - first) + 1;
    for (int i = 0; i < count; i++)
        g_array_append_vals(bins, &(SpBin){(first + i) * width, (first + i + 1) * width, 0}, 1);
    return bins;
}

/* The last of the sorted `bins` that starts at or before `value`. */
static guint find_bin(const GArray *bins, double value)
{
    guint low = 0;
    for (guint high = bins->len; low + 1 < high;) {
        guint middle = low + (high - low) / 2;
        const SpBin *bin = bin_at(bins, middle);
        bool starts_before = bin->low - EDGE_SLACK * (bin->high - bin->low) <= value;
        *(starts_before ? &low : &high) = middle;
    }
    return low;
}

static double *count_into(const GArray *bins, const SpSpread *spread)
{
    double *counts = g_new0(double, bins->len + 1);
    for (guint i = 0; i < spread->bins->len; i++)
        counts[find_bin(bins, bin_at(spread->bins, i)->low)] += bin_at(spread->bins, i)->count;
    return counts;
}

/* Such as the instructions issued in a cycle: 3 stands for just 3, and not for 3 up to 4. */
static bool hold_one_value_each(const GArray *bins)
{
    for (guint i = 0; i < bins->len; i++) {
        if (bin_at(bins, i)->high - bin_at(bins, i)->low != 1)
            return false;
    }
    return true;
}

static void draw_histogram(SpChart *chart, const SpSpreads *spreads, const GArray *bins,
                           bool as_percent)
{
    double shift = spreads->are_buckets && hold_one_value_each(bins) ? 0.5 : 0;
    for (guint i = 0; i < bins->len; i++) {
        const SpBin *bin = bin_at(bins, i);
        g_autofree char *label = g_strdup_printf("%.12g to under %.12g", bin->low, bin->high);
        if (shift > 0)
            label[strcspn(label, " ")] = '\0';
        sp_chart_add_bin(chart, bin->low - shift, bin->high - shift, label);
    }
    for (guint series = 0; series < spreads->items->len; series++) {
        g_autofree double *counts = count_into(bins, sp_spread_at(spreads, series));
        double total = sp_spread_total(sp_spread_at(spreads, series));
        for (guint i = 0; i < bins->len; i++) {
            double value = as_percent && total > 0 ? 100 * counts[i] / total : counts[i];
            sp_chart_set(chart, series, i, (SpChartPoint){.value = sp_value_real(value)});
        }
    }
}

/* A point at each end of each bin: it rises across a bucket, and at once at a single value. */
static void draw_cdf(SpChart *chart, const SpSpreads *spreads, const GArray *bins)
{
    g_autofree bool *needs_start = g_new(bool, bins->len + 1);
    for (guint i = 0; i < bins->len; i++) {
        needs_start[i] = i == 0 || (sp_chart_kind(chart) == SP_CHART_LINES &&
                                    bin_at(bins, i)->low > bin_at(bins, i - 1)->high);
        if (needs_start[i])
            sp_chart_add_x(chart, bin_at(bins, i)->low, NULL);
        sp_chart_add_x(chart, bin_at(bins, i)->high, NULL);
    }
    for (guint series = 0; series < spreads->items->len; series++) {
        const SpSpread *spread = sp_spread_at(spreads, series);
        g_autofree double *counts = count_into(bins, spread);
        double total = sp_spread_total(spread);
        double below = spread->underflows;
        size_t place = 0;
        for (guint i = 0; total > 0 && i < bins->len; i++) {
            if (needs_start[i])
                sp_chart_set(chart, series, place++,
                             (SpChartPoint){.value = sp_value_real(100 * below / total)});
            below += counts[i];
            sp_chart_set(chart, series, place++,
                         (SpChartPoint){.value = sp_value_real(100 * below / total)});
        }
    }
}

static char *write_note(const SpPlotPlan *plan, const SpSpreads *spreads)
{
    double outside = 0;
    double total = 0;
    for (guint i = 0; i < spreads->items->len; i++) {
        const SpSpread *spread = sp_spread_at(spreads, i);
        outside += spread->underflows + spread->overflows;
        total += sp_spread_total(spread);
    }
    g_autofree char *method = sp_plot_small_print(plan, 0, 0);
    GString *note = g_string_new(method);
    if (outside > 0)
        g_string_append_printf(note, " %.3g%% of the samples lie outside the buckets.",
                               100 * outside / total);
    if (spreads->n_left_out)
        g_string_append_printf(note, " Left out for lack of a value: %u.", spreads->n_left_out);
    return g_strchug(g_string_free(note, false));
}

static const char *counted_noun(const SpResults *results, const SpSpreads *spreads)
{
    if (spreads->are_buckets)
        return "Samples";
    if (sp_results_has_axis(results, SP_AXIS_DUMP))
        return "Dumps";
    return results->is_grouped && !results->has_samples && !results->baseline ? "Groups" : "Jobs";
}

static SpChart *start_chart(const SpPlotPlan *plan, const SpSpreads *spreads, bool as_percent)
{
    bool is_cdf = plan->kind != SP_CHART_HISTOGRAM;
    g_autofree char *value =
        g_strconcat(counted_noun(plan->results, spreads), is_cdf ? ", cumulative" : "", NULL);
    g_autofree char *series_title = sp_plot_axes_title(plan, plan->series, 0);
    g_autofree char *note = write_note(plan, spreads);
    SpChartLabels labels = {
        .value = value,
        .unit = is_cdf || as_percent ? "%" : NULL,
        .category = spreads->title,
        .series = series_title,
        .note = note,
    };
    SpChart *chart = sp_chart_new(plan->kind, &labels);
    for (guint i = 0; i < spreads->items->len; i++)
        sp_chart_add_series(chart, sp_spread_at(spreads, i)->name);
    if (!spreads->are_buckets) {
        g_auto(SpStatWords) words = sp_plot_stat_words(plan);
        sp_plot_add_aliases(chart, plan, &words);
    }
    return chart;
}

SpChart *sp_spread_chart(const SpResults *results, const SpPlotChoice *choice, bool as_percent,
                         GError **error)
{
    bool is_cdf = g_str_equal(choice->kind, "cdf");
    g_autoptr(SpPlotPlan) plan =
        sp_plot_plan_blank(results, is_cdf ? SP_CHART_STEPS : SP_CHART_HISTOGRAM);
    g_auto(SpSpreads) spreads = {0};
    if (!sp_plot_parse_axes(plan, choice->series, plan->series, error) ||
        !sp_find_spreads(&spreads, plan, error))
        return NULL;
    g_autoptr(GArray) common = common_bins(&spreads);
    g_autoptr(GArray) bins =
        is_cdf || spreads.are_buckets ? g_array_ref(common) : even_bins(common);
    if ((uint64_t)bins->len * spreads.items->len > MOST_POINTS) {
        sp_fail(error, "the chart would have over %d points; keep fewer with --where", MOST_POINTS);
        return NULL;
    }
    bool has_steps = !spreads.are_buckets || hold_one_value_each(bins);
    for (guint i = 0; is_cdf && has_steps && i < bins->len; i++)
        bin_at(bins, i)->high = bin_at(bins, i)->low;
    plan->kind = is_cdf && !has_steps ? SP_CHART_LINES : plan->kind;
    SpChart *chart = start_chart(plan, &spreads, as_percent);
    if (is_cdf)
        draw_cdf(chart, &spreads, bins);
    else
        draw_histogram(chart, &spreads, bins, as_percent);
    return chart;
}

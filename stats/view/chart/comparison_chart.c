#include "stats/view/chart/comparison_chart.h"

#include <math.h>

#include "stats/view/chart/stat_titles.h"
#include "stats/view/table/findings.h"

static SpChartPoint point_of(const SpChange *change, bool in_points)
{
    if (change->verdict == SP_VERDICT_MISSING)
        return (SpChartPoint){.note = change->reason};
    SpChartPoint point = {
        .value = sp_change_percent(change, 0),
        .low = sp_value_to_double(sp_change_percent(change, -1)),
        .high = sp_value_to_double(sp_change_percent(change, 1)),
        .noise = change->verdict == SP_VERDICT_INCONCLUSIVE,
        .note = sp_verdict_name(change->verdict),
    };
    if (in_points) {
        point.value = sp_change_delta(change);
        point.low = sp_value_to_double(point.value) - change->margin;
        point.high = sp_value_to_double(point.value) + change->margin;
    }
    if (sp_value_is_absent(point.value))
        point.note = "the base is 0, so the change has no percentage";
    point.has_interval = isfinite(point.low) && isfinite(point.high);
    return point;
}

static void add_rows(SpChart *chart, const GArray *findings, const SpChange *measure,
                     const char *group, const char *label, bool in_points)
{
    for (guint i = 0; i < findings->len; i++) {
        SpFinding finding = g_array_index(findings, SpFinding, i);
        if (sp_is_same_measure(finding.change, measure))
            sp_chart_set(chart, 0,
                         sp_chart_add_category(chart, group, label ? label : finding.pair->name),
                         point_of(finding.change, in_points));
    }
}

/* What all of the findings have in common. */
typedef struct {
    bool are_shares;
    bool are_one_kind;
    bool have_intervals;
} Traits;

static Traits find_traits(const GArray *findings)
{
    Traits traits = {.are_shares = findings->len > 0, .are_one_kind = true};
    for (guint i = 0; i < findings->len; i++) {
        const SpChange *change = g_array_index(findings, SpFinding, i).change;
        traits.are_shares &= change->share;
        traits.are_one_kind &=
            change->family == g_array_index(findings, SpFinding, 0).change->family;
        traits.have_intervals |= !isnan(change->margin);
    }
    return traits;
}

static char *title_of(const SpChange *measure, Traits traits)
{
    if (measure->family == SP_FAMILY_STAT)
        return sp_stat_title(measure->name);
    return traits.are_one_kind ? g_strdup(measure->name) : sp_change_label(measure);
}

static char *write_note(const SpComparison *comparison, const GArray *findings, Traits traits)
{
    GString *note = g_string_new(NULL);
    g_string_append_printf(note, "Base: %s.",
                           comparison->base_name ? comparison->base_name : "none");
    if (traits.have_intervals)
        g_string_append_printf(note, " Bars: Welch's %g%% intervals.",
                               100 * (1 - comparison->alpha));
    if (findings->len < sp_comparison_count(comparison))
        g_string_append_printf(note, " %u of %zu comparisons.", findings->len,
                               sp_comparison_count(comparison));
    return g_string_free(note, false);
}

SpChart *sp_comparison_chart(const SpComparison *comparison, const GArray *findings)
{
    Traits traits = find_traits(findings);
    bool in_points = traits.are_shares;
    g_autoptr(GArray) measures = sp_distinct_measures(findings);
    bool is_single = measures->len == 1;
    const SpChange *only = is_single ? g_array_index(measures, SpFinding, 0).change : NULL;
    g_autofree char *subject =
        is_single ? title_of(only, traits) : g_strdup(in_points ? "share" : NULL);
    g_autofree char *value = g_strconcat("Change", subject ? " in " : "", subject, NULL);
    g_autofree char *note = write_note(comparison, findings, traits);
    SpChartLabels labels = {
        .value = value,
        .unit = in_points ? "points" : "%",
        .note = note,
        .noise = "inconclusive after Holm's correction",
    };
    SpChart *chart = sp_chart_new(SP_CHART_CHANGES, &labels);
    sp_chart_add_series(chart, NULL);

    for (guint i = 0; i < measures->len; i++) {
        const SpChange *measure = g_array_index(measures, SpFinding, i).change;
        g_autofree char *label = title_of(measure, traits);
        bool by_job = is_single || comparison->pairs->len > 1;
        add_rows(chart, findings, measure, by_job && !is_single ? label : NULL,
                 by_job ? NULL : label, in_points);
    }
    const SpTrend *trend = only ? comparison->trends->pdata[only->column] : NULL;
    if (trend && trend->ratios.count > 1 && !in_points)
        sp_chart_set(chart, 0, sp_chart_add_summary(chart, "geomean"),
                     (SpChartPoint){.value = sp_value_real(sp_trend_percent(trend))});
    return chart;
}

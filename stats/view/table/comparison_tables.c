#include "stats/view/table/comparison_tables.h"

#include <math.h>

#define SMALLEST_P 0.0001

static SpValue real_or_absent(double real)
{
    return isnan(real) ? SP_ABSENT : sp_value_real(real);
}

static void add_data_row(SpTable *table, const SpChange *change)
{
    g_autofree char *label = sp_change_label(change);
    sp_table_add_text(table, label);
    sp_table_add_text(table, *change->unit ? change->unit : NULL);
    sp_table_add_value(table, change->mean[SP_BASE]);
    sp_table_add_value(table, change->mean[SP_NEW]);
    sp_table_add_value(table, sp_change_delta(change));
    sp_table_add_value(table, sp_change_percent(change, 0));
    sp_table_add_value(table, sp_change_percent(change, -1));
    sp_table_add_value(table, sp_change_percent(change, 1));
    sp_table_add_value(table, real_or_absent(change->p));
    sp_table_add_value(table, real_or_absent(change->p_adjusted));
    sp_table_add_value(table, sp_value_integer(change->runs[SP_BASE]));
    sp_table_add_value(table, sp_value_integer(change->runs[SP_NEW]));
    sp_table_add_text(table, sp_verdict_name(change->verdict));
}

SpTable *sp_comparison_table(const SpComparison *comparison, const SpFinding *findings,
                             size_t count)
{
    static const SpColumn fixed[] = {
        {"measure", SP_COLUMN_TEXT},      {"unit", SP_COLUMN_TEXT},
        {"base", SP_COLUMN_NUMBER},       {"new", SP_COLUMN_NUMBER},
        {"delta", SP_COLUMN_NUMBER},      {"delta_pct", SP_COLUMN_CHANGE},
        {"ci_low_pct", SP_COLUMN_CHANGE}, {"ci_high_pct", SP_COLUMN_CHANGE},
        {"p", SP_COLUMN_NUMBER},          {"p_adj", SP_COLUMN_NUMBER},
        {"n_base", SP_COLUMN_NUMBER},     {"n_new", SP_COLUMN_NUMBER},
        {"verdict", SP_COLUMN_TEXT},
    };
    SpTable *table = sp_table_new();
    g_autoptr(GPtrArray) axes = g_ptr_array_new();
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    const SpResults *results = comparison->sides[SP_NEW];
    for (guint i = 0; i < results->jobs->axes->len; i++) {
        const SpAxis *axis = sp_job_set_axis(results->jobs, i);
        if (sp_results_has_axis(results, i)) {
            g_ptr_array_add(axes, axis->name);
            sp_table_add_column(table, axis->name, SP_COLUMN_AXIS);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        sp_table_add_column(table, fixed[i].name, fixed[i].kind);

    for (size_t i = 0; i < count; i++) {
        sp_table_add_text(table, findings[i].pair->name);
        for (guint axis = 0; axis < axes->len; axis++)
            sp_table_add_text(table, sp_pair_value(findings[i].pair, axes->pdata[axis]));
        add_data_row(table, findings[i].change);
    }
    return table;
}

static void add_test(SpTable *table, const SpChange *change)
{
    SpValue low = sp_change_percent(change, -1);
    g_autofree char *interval = g_strdup_printf("%+.2f%% to %+.2f%%", sp_value_to_double(low),
                                                sp_value_to_double(sp_change_percent(change, 1)));
    sp_table_add_shown(table, low, interval);
    g_autofree char *p = g_strdup_printf(change->p_adjusted < SMALLEST_P ? "<%.4f" : "%.4f",
                                         fmax(change->p_adjusted, SMALLEST_P));
    sp_table_add_shown(table, real_or_absent(change->p_adjusted), p);
}

/* The columns that only some tables need. */
typedef struct {
    bool units;
    bool tests;
    bool runs;
    bool means;
} Extras;

static Extras choose_extras(const GArray *findings)
{
    Extras extras = {0};
    for (guint i = 0; i < findings->len; i++) {
        const SpChange *change = g_array_index(findings, SpFinding, i).change;
        extras.units |= change->family != SP_FAMILY_STAT && !change->share;
        extras.tests |= !isnan(change->margin);
        extras.runs |= change->runs[SP_BASE] > 1 || change->runs[SP_NEW] > 1;
    }
    return extras;
}

static SpTable *start_findings_table(const SpComparison *comparison, Extras extras)
{
    SpTable *table = sp_table_new();
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    sp_table_add_column(table, "measure", SP_COLUMN_TEXT);
    if (extras.units)
        sp_table_add_column(table, "unit", SP_COLUMN_TEXT);
    sp_table_add_change_columns(table);
    if (extras.tests) {
        g_autofree char *interval = g_strdup_printf("%g%% interval", 100 * (1 - comparison->alpha));
        sp_table_add_column(table, interval, SP_COLUMN_NUMBER);
        sp_table_add_column(table, "p_adj", SP_COLUMN_NUMBER);
    }
    if (extras.runs)
        sp_table_add_column(table, "n", SP_COLUMN_NUMBER);
    if (comparison->is_gate)
        sp_table_add_column(table, "limit", SP_COLUMN_TEXT);
    sp_table_add_column(table, "verdict", SP_COLUMN_TEXT);
    if (extras.means) {
        sp_table_add_column(table, "geomean", SP_COLUMN_CHANGE);
        sp_table_add_column(table, "jobs", SP_COLUMN_NUMBER);
    }
    return table;
}

static void add_mean(SpTable *table, const SpComparison *comparison, const SpTrend *trend)
{
    sp_table_add_percent(table, real_or_absent(sp_trend_percent(trend)));
    sp_table_add_printf(table, "%zu of %u", trend->ratios.count, comparison->pairs->len);
}

static SpTable *findings_table(const SpComparison *comparison, const GArray *findings,
                               bool with_means)
{
    Extras extras = choose_extras(findings);
    extras.means = with_means;
    SpTable *table = start_findings_table(comparison, extras);
    for (guint i = 0; i < findings->len; i++) {
        SpFinding finding = g_array_index(findings, SpFinding, i);
        const SpChange *change = finding.change;
        g_autofree char *label = sp_change_label(change);
        sp_table_add_text(table, finding.pair->name);
        sp_table_add_name(table, label);
        if (extras.units)
            sp_table_add_text(table, *change->unit ? change->unit : NULL);
        sp_table_add_change(table, change);
        sp_table_set_tone(table, sp_verdict_tone(change->verdict));
        if (extras.tests)
            add_test(table, change);
        if (extras.runs)
            sp_table_add_printf(table, "%u+%u", change->runs[SP_BASE], change->runs[SP_NEW]);
        if (comparison->is_gate)
            sp_table_add_text(table, change->verdict == SP_VERDICT_MISSING ? NULL : change->reason);
        sp_table_add_text(table, sp_verdict_name(change->verdict));
        sp_table_set_tone(table, sp_verdict_tone(change->verdict));
        if (with_means)
            add_mean(table, comparison, comparison->trends->pdata[change->column]);
    }
    return table;
}

SpTable *sp_findings_table(const SpComparison *comparison, const GArray *findings)
{
    return findings_table(comparison, findings, false);
}

SpTable *sp_digest_table(const SpComparison *comparison, const GArray *findings)
{
    return findings_table(comparison, findings, comparison->pairs->len > 1);
}

SpTable *sp_geomean_table(const SpComparison *comparison, const GArray *findings)
{
    g_autoptr(GArray) measures = sp_distinct_measures(findings);
    g_autoptr(SpTable) table = sp_table_new();
    table->title = g_strdup("Geometric mean over jobs");
    sp_table_add_column(table, "measure", SP_COLUMN_TEXT);
    sp_table_add_column(table, "change", SP_COLUMN_CHANGE);
    sp_table_add_column(table, "jobs", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "verdicts", SP_COLUMN_TEXT);
    for (guint i = 0; i < measures->len; i++) {
        const SpChange *change = g_array_index(measures, SpFinding, i).change;
        const SpTrend *mean = comparison->trends->pdata[change->column];
        if (mean->ratios.count < 2)
            continue;
        g_autofree char *label = sp_change_label(change);
        sp_table_add_name(table, label);
        add_mean(table, comparison, mean);
        g_autofree char *verdicts = sp_describe_counts(mean->counts);
        sp_table_add_text(table, verdicts);
    }
    return sp_table_row_count(table) ? g_steal_pointer(&table) : NULL;
}

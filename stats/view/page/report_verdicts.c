/* The report's verdicts: what changed from the base, or which limits hold. */
#include <math.h>

#include "stats/view/chart/comparison_chart.h"
#include "stats/view/chart/stat_titles.h"
#include "stats/view/page/report_sections.h"
#include "stats/view/table/comparison_tables.h"
#include "stats/view/table/comparison_write.h"
#include "stats/view/table/overlap_table.h"

#define MOST_ROWS 6000
#define MOST_REASONS 6000
#define MOST_MEASURES 12 /* that get a chart and a mean */
#define MOST_CHART_ROWS 24

static SpFinding finding_at(const GArray *findings, guint index)
{
    return g_array_index(findings, SpFinding, index);
}

static GArray *new_findings(void)
{
    return g_array_new(false, false, sizeof(SpFinding));
}

static GArray *first_findings(const GArray *findings, guint most)
{
    return g_array_append_vals(new_findings(), findings->data, MIN(findings->len, most));
}

/* Bad for a change for the worse, and good for one for the better, where the measure says which. */
static SpTone tone_of(const SpChange *change)
{
    int sign = (change->verdict == SP_VERDICT_HIGHER) - (change->verdict == SP_VERDICT_LOWER);
    if (change->family == SP_FAMILY_STAT)
        sign *= sp_stat_preference(change->name);
    else
        sign *= change->share ? 0 : -1;
    if (sign == 0)
        return sp_verdict_tone(change->verdict);
    return sign > 0 ? SP_TONE_GOOD : SP_TONE_BAD;
}

static bool is_regression(const SpChange *change)
{
    return change->verdict != SP_VERDICT_MISSING && tone_of(change) == SP_TONE_BAD;
}

static size_t count_regressions(const SpComparison *result)
{
    size_t count = 0;
    for (guint i = 0; i < result->pairs->len; i++) {
        const GArray *changes = sp_comparison_pair(result, i)->changes;
        for (guint j = 0; j < changes->len; j++)
            count += is_regression(sp_change_at(changes, j));
    }
    return count;
}

/* Sorting by this is stable, so the largest still come first among the regressions. */
static int regressions_first(const void *a, const void *b)
{
    return is_regression(((const SpFinding *)b)->change) -
           is_regression(((const SpFinding *)a)->change);
}

void sp_report_add_outcome(SpPage *page, const SpReport *report)
{
    const SpStudy *study = report->study;
    const SpComparison *result = study->comparison;
    const SpCompareFlags *flags = &study->flags.compare;
    if (!result)
        return;
    if (result->is_gate) {
        bool passes = sp_comparison_passes(result, flags->allow_inconclusive);
        g_autofree char *outcome = sp_describe_gate(result, flags->allow_inconclusive);
        sp_page_add_text(page, passes ? SP_TONE_GOOD : SP_TONE_BAD, "%s", outcome);
        return;
    }
    char counts[SP_VERDICTS][SP_NUMBER_SIZE];
    SpPageFact facts[1 + SP_VERDICTS];
    char worse[SP_NUMBER_SIZE];
    size_t n_worse = count_regressions(result);
    facts[0] = (SpPageFact){sp_format_scaled(worse, false, n_worse, 0), "changes for the worse",
                            SP_TONE_BAD};
    size_t n_facts = n_worse > 0;
    for (SpVerdict verdict = 0; verdict < SP_VERDICTS; verdict++) {
        sp_value_format(counts[verdict], sp_value_integer((int64_t)result->counts[verdict]));
        if (result->counts[verdict])
            facts[n_facts++] =
                (SpPageFact){counts[verdict], sp_verdict_name(verdict), sp_verdict_tone(verdict)};
    }
    sp_page_add_facts(page, facts, n_facts);
}

static void add_method(SpPage *page, const SpStudy *study)
{
    const SpCompareFlags *flags = &study->flags.compare;
    g_autoptr(GString) text = g_string_new(NULL);
    if (flags->baseline)
        g_string_printf(text, "Each job is compared with the one that has %s.", flags->baseline);
    else if (study->flags.base)
        g_string_printf(text, "The base is %s.", study->flags.base);
    if (flags->tolerance)
        g_string_append_printf(text, " A change within %s counts as the same.", flags->tolerance);
    if (study->comparison->counts[SP_VERDICT_INCONCLUSIVE])
        g_string_append(text, " An inconclusive change may be noise: more repeats are needed.");
    if (text->len)
        sp_page_add_text(page, SP_TONE_DIM, "%s", text->str);
}

/* One finding for each of the measures that changed most, after the headline's. */
static GArray *choose_measures(const GArray *findings, const char *headline)
{
    GArray *measures = new_findings();
    for (guint i = 0; i < findings->len; i++) {
        SpFinding finding = finding_at(findings, i);
        const SpChange *change = finding.change;
        bool is_new = change->verdict != SP_VERDICT_MISSING;
        for (guint j = 0; is_new && j < measures->len; j++)
            is_new = !sp_is_same_measure(change, finding_at(measures, j).change);
        if (is_new && change->family == SP_FAMILY_STAT && g_strcmp0(change->name, headline) == 0)
            g_array_prepend_val(measures, finding);
        else if (is_new && measures->len < MOST_MEASURES)
            g_array_append_val(measures, finding);
    }
    return measures;
}

/* In job order. */
static GArray *findings_of(const SpComparison *result, const SpChange *measure)
{
    GArray *findings = new_findings();
    for (guint i = 0; i < result->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(result, i);
        for (guint j = 0; j < pair->changes->len; j++) {
            SpFinding finding = {pair, sp_change_at(pair->changes, j)};
            if (sp_is_same_measure(finding.change, measure))
                g_array_append_val(findings, finding);
        }
    }
    return findings;
}

/* What a chart draws of a change; one that is missing counts as none. */
static double drawn_size(const SpFinding *finding)
{
    const SpChange *change = finding->change;
    double size =
        sp_value_to_double(change->share ? sp_change_delta(change) : sp_change_percent(change, 0));
    return isnan(size) ? 0 : size;
}

static int compare_falling(const void *a, const void *b)
{
    return (drawn_size(a) < drawn_size(b)) - (drawn_size(a) > drawn_size(b));
}

static void add_chart(SpPage *page, const SpComparison *result, const GArray *findings)
{
    g_autoptr(SpChart) chart = sp_comparison_chart(result, findings);
    sp_page_add_chart(page, chart, 0);
}

static void begin_live_chart(SpPage *page, const SpComparison *result, const GArray *findings)
{
    g_autoptr(SpChart) chart = sp_comparison_chart(result, findings);
    g_autoptr(GString) json = sp_changes_to_json(chart);
    sp_page_begin_live(page, "changes", json);
}

/* Of many jobs it draws both ends, so that large gains can't hide a loss. */
static void add_measure_chart(SpPage *page, const SpComparison *result, const SpChange *measure)
{
    g_autoptr(GArray) findings = findings_of(result, measure);
    guint count = findings->len;
    begin_live_chart(page, result, findings);
    if (count > MOST_CHART_ROWS) {
        g_array_sort(findings, compare_falling);
        g_array_remove_range(findings, MOST_CHART_ROWS / 2, count - MOST_CHART_ROWS);
        sp_page_add_text(page, SP_TONE_DIM,
                         "Of %u jobs, only the %d highest and the %d lowest:", count,
                         MOST_CHART_ROWS / 2, MOST_CHART_ROWS / 2);
    }
    add_chart(page, result, findings);
    sp_page_end_live(page);
}

static void add_charts(SpPage *page, const SpComparison *result, const GArray *ranked,
                       const GArray *measures)
{
    if (result->pairs->len == 1) {
        g_autoptr(GArray) first = first_findings(ranked, MOST_CHART_ROWS);
        add_chart(page, result, first);
        return;
    }
    sp_page_begin_panels(page, "Measure");
    for (guint i = 0; i < measures->len; i++) {
        const SpChange *measure = finding_at(measures, i).change;
        g_autofree char *label = sp_change_label(measure);
        sp_page_add_panel(page, label);
        add_measure_chart(page, result, measure);
    }
    sp_page_end_panels(page);
}

/* Once for each pair and reason, as a lost run is missing in every measure. */
static void add_reasons(SpPage *page, const GArray *ranked)
{
    g_autoptr(SpTable) table = sp_table_new();
    table->title = g_strdup("What could not be compared");
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    sp_table_add_column(table, "reason", SP_COLUMN_TEXT);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < ranked->len; i++) {
        SpFinding finding = finding_at(ranked, i);
        const char *reason = finding.change->reason;
        if (finding.change->verdict != SP_VERDICT_MISSING ||
            !g_hash_table_add(said, g_strconcat(finding.pair->name, "\n", reason, NULL)) ||
            g_hash_table_size(said) > MOST_REASONS)
            continue;
        g_autofree char *text = sp_describe_change(finding.change);
        sp_table_add_text(table, finding.pair->name);
        sp_table_add_text(table, g_str_equal(finding.change->name, "*") ? reason : text);
    }
    if (g_hash_table_size(said) > MOST_REASONS)
        table->footer = g_strdup_printf("and %u more", g_hash_table_size(said) - MOST_REASONS);
    if (sp_table_row_count(table))
        sp_page_add_table(page, table);
}

static void add_findings(SpPage *page, const SpComparison *result, const GArray *ranked)
{
    g_autoptr(GArray) shown = first_findings(ranked, MOST_ROWS);
    g_autoptr(SpTable) table = sp_findings_table(result, shown);
    if (shown->len < ranked->len)
        table->footer =
            g_strdup_printf("The first %u of %u; the command '%s' lists them all.", shown->len,
                            ranked->len, result->is_gate ? "check" : "compare");

    /* The verdict comes first, so that even a phone shows it. */
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    guint verdict = table->columns->len - 1;
    g_array_append_val(columns, verdict);
    for (guint column = 0; column < verdict; column++)
        g_array_append_val(columns, column);
    for (guint row = 0; row < shown->len; row++)
        ((SpCell *)sp_table_cell(table, row, verdict))->tone =
            tone_of(finding_at(shown, row).change);
    sp_page_add_columns(page, table, columns);
}

void sp_report_add_verdicts(SpPage *page, const SpReport *report)
{
    if (!report->study->comparison)
        return;
    const SpComparison *result = report->study->comparison;
    g_autoptr(GArray) ranked = sp_rank_findings(result, SP_ALL_VERDICTS, 0);
    g_array_sort(ranked, regressions_first);
    g_autoptr(GArray) measures = choose_measures(ranked, sp_report_headline(report));
    g_autoptr(SpTable) means = sp_geomean_table(result, measures);
    const SpCompareFlags *flags = &report->study->flags.compare;
    bool has_all_shares = flags->share && flags->symbols && !result->is_gate;
    g_autoptr(SpTable) overlap = has_all_shares ? sp_overlap_table(result) : NULL;

    sp_page_add_section(page, "Verdicts");
    add_method(page, report->study);

    if (means)
        sp_page_add_table(page, means);
    if (overlap)
        sp_page_add_table(page, overlap);
    if (result->has_base && measures->len)
        add_charts(page, result, ranked, measures);
    add_findings(page, result, ranked);
    add_reasons(page, ranked);
}

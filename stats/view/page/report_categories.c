/* The report's category breakdown. */
#include "stats/view/chart/category_chart.h"
#include "stats/view/chart/job_labels.h"
#include "stats/view/page/report_sections.h"

#define MOST_ROOMY_STACKS 60
#define CROWDED_WIDTH 1240
#define MOST_STACKS 150
#define MOST_PARTS 2400 /* of all the stacks of a chart */

/* A row of a table of categories. */
typedef struct {
    const char *name;
    const SpCpuResult *costs;
    bool is_whole;
} Row;

static bool has_cost(const GArray *rows, SpCategoryId category)
{
    for (guint i = 0; i < rows->len; i++) {
        if (g_array_index(rows, Row, i).costs->categories.by_stack[category])
            return true;
    }
    return false;
}

/* Categories that are zero in every row are left out. */
static SpTable *category_table(const SpRules *rules, const char *noun, const GArray *rows)
{
    g_autofree bool *used = g_new(bool, sp_rules_count(rules));
    SpTable *table = sp_table_new();
    sp_table_add_column(table, noun, SP_COLUMN_TEXT);
    for (SpCategoryId id = 0; id < sp_rules_count(rules); id++) {
        used[id] = has_cost(rows, id);
        if (used[id])
            sp_table_add_column(table, sp_rules_category(rules, id), SP_COLUMN_PERCENT);
    }
    sp_table_add_column(table, "total", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "unit", SP_COLUMN_TEXT);

    for (guint i = 0; i < rows->len; i++) {
        Row row = g_array_index(rows, Row, i);
        const SpCpuResult *costs = row.costs;
        sp_table_add_text(table, row.name);
        for (SpCategoryId id = 0; id < sp_rules_count(rules); id++) {
            if (used[id])
                sp_table_add_value(table,
                                   sp_value_percent(costs->categories.by_stack[id], costs->total));
        }
        sp_table_add_value(table, sp_metric_value(&costs->metric, costs->total));
        sp_table_add_printf(table, "%s%s", costs->metric.unit, row.is_whole ? "" : " (incomplete)");
        sp_table_set_tone(table, row.is_whole ? SP_TONE_DIM : SP_TONE_WARN);
    }
    return table;
}

SpTable *sp_report_cpu_table(const SpReport *report, const SpRun *run, size_t most)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    for (guint i = 0; i < MIN(run->cpus->len, most); i++)
        g_array_append_vals(rows, &(Row){sp_run_cpu(run, i)->cpu, sp_run_cpu(run, i), true}, 1);
    SpTable *table = category_table(report->profiles->rules, "cpu", rows);
    table->title = rows->len < run->cpus->len
                       ? g_strdup_printf("The first %u of %u CPUs", rows->len, run->cpus->len)
                       : g_strdup("Each CPU");
    return table;
}

static void add_sum(SpCategoryChart *builder, const SpRun *run, const SpDigest *digest)
{
    g_autoptr(GPtrArray) cpus = g_ptr_array_new();
    if (digest)
        g_ptr_array_add(cpus, (void *)&digest->sum);
    SpRun summed = *run;
    summed.cpus = cpus;
    sp_category_chart_add(builder, &summed);
}

/* Gives it the first `most` experiments, and returns how many there are in all. */
static guint add_sums(SpCategoryChart *builder, const SpReport *report, guint most)
{
    g_auto(SpStrings) experiments = {0};
    for (guint i = 0; i < report->runs->len; i++) {
        const SpRun *run = sp_report_run(report, i);
        const SpDigest *digest = sp_report_digest(report, i);
        if (!digest && !run->notes.damaged) /* a job that was never traced is no gap */
            continue;
        g_autofree char *key = sp_experiment_key(report->jobs, run->job);
        if (sp_strings_add(&experiments, sp_span_of(key)) < most)
            add_sum(builder, run, digest);
    }
    return experiments.count;
}

static void add_charts(SpPage *page, const SpReport *report)
{
    const SpRules *rules = report->profiles->rules;
    guint most = CLAMP(MOST_PARTS / sp_rules_count(rules), 1, MOST_STACKS);
    g_autoptr(SpCategoryChart) builder = sp_category_chart_new(report->jobs, rules);
    guint count = add_sums(builder, report, most);
    double width = count > MOST_ROOMY_STACKS ? CROWDED_WIDTH : 0;
    g_autoptr(SpChart) shares = sp_category_chart_make(builder, false, NULL);
    g_autoptr(SpChart) costs = sp_category_chart_make(builder, true, NULL);
    sp_page_begin_panels(page, "Show");
    sp_page_add_panel(page, "shares");
    sp_page_add_chart(page, shares, width);
    if (costs) {
        sp_page_add_panel(page, "costs");
        sp_page_add_chart(page, costs, width);
    }
    sp_page_end_panels(page);
    if (count > most)
        sp_page_add_text(page, SP_TONE_DIM, "The chart has the first %u of %u jobs.", most, count);
}

void sp_report_add_categories(SpPage *page, const SpReport *report)
{
    const SpRules *rules = report->profiles->rules;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    bool claims_any = false;
    for (guint i = 0; i < report->runs->len; i++) {
        const SpRun *run = sp_report_run(report, i);
        const SpDigest *digest = sp_report_digest(report, i);
        if (!digest)
            continue;
        Row row = {run->job->name, &digest->sum, run->profile_status == SP_RUN_OK};
        g_array_append_val(rows, row);
        claims_any |= digest->sum.categories.unclaimed != digest->sum.total;
    }
    if (rows->len == 0)
        return;

    g_autofree char *origin = g_path_get_basename(rules->origin);
    sp_page_add_section(page, "Categories");
    if (claims_any) {
        sp_page_add_text(page, SP_TONE_DIM,
                         "A cost belongs to the innermost function on its stack that the rules "
                         "'%s' name, or else to '%s'.",
                         origin, sp_rules_category(rules, rules->fallback));
        add_charts(page, report);
    } else {
        sp_page_add_text(page, SP_TONE_DIM,
                         "The rules '%s' name none of these functions; --rules chooses others.",
                         origin);
    }
    g_autoptr(SpTable) table = category_table(rules, "job", rows);
    sp_page_add_table(page, table);
}

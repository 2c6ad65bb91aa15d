/* The report's category breakdown. */
#include "stats/measure/cost_steps.h"
#include "stats/study/tables.h"
#include "stats/sweep/run_rows.h"
#include "stats/view/chart/category_chart.h"
#include "stats/view/page/report_sections.h"
#include "stats/view/table/breakdown_table.h"

#define MOST_ROOMY_STACKS 60
#define CROWDED_WIDTH 1240
#define MOST_STACKS 150
#define MOST_PARTS 2400 /* of all the stacks of a chart */

SpTable *sp_report_cpu_table(const SpReport *report, const SpRun *run, size_t most)
{
    g_autoptr(SpMeasures) measures = sp_measures_new();
    g_autoptr(SpResults) cpus = sp_results_new(report->jobs, measures);
    cpus->axes |= SP_AXIS_BIT(SP_AXIS_CPU);
    SpSweep sweep = {.profiles = &report->study->profiles};
    g_auto(SpRowFiller) filler = sp_row_filler(cpus, &sweep);
    SpRun sound = {.job = run->job, .cpus = run->cpus};
    sp_add_run_rows(&filler, &sound);
    g_ptr_array_set_size(cpus->rows, (gint)MIN(cpus->rows->len, most));

    g_autoptr(SpResults) with_shares = sp_add_shares(cpus);
    g_autoptr(SpResults) results = sp_select_breakdown(with_shares, sweep.profiles);
    SpTable *table =
        sp_breakdown_table(results, (SpBreakdownLook){.omits_job = true, .omits_zeros = true});
    table->title = most < run->cpus->len
                       ? g_strdup_printf("The first %zu of %u CPUs", most, run->cpus->len)
                       : g_strdup("Each CPU");
    return table;
}

static void add_charts(SpPage *page, const SpReport *report)
{
    /* A job that was never traced is no gap. */
    g_autoptr(SpResults) traced = sp_results_copy(report->categories);
    for (guint i = traced->rows->len; i-- > 0;) {
        const SpRow *row = sp_results_row(traced, i);
        if (row->faults[SP_FROM_PROFILES].is_unread &&
            (!row->faults[SP_FROM_STATS].text || row->faults[SP_FROM_STATS].is_unread))
            g_ptr_array_remove_index(traced->rows, i);
    }
    guint count = traced->rows->len;
    guint most = CLAMP(MOST_PARTS / sp_rules_count(report->study->profiles.rules), 1, MOST_STACKS);
    g_ptr_array_set_size(traced->rows, (gint)MIN(count, most));
    double width = count > MOST_ROOMY_STACKS ? CROWDED_WIDTH : 0;
    g_autoptr(SpChart) shares = sp_category_chart(traced, false, NULL);
    g_autoptr(SpChart) costs = sp_category_chart(traced, true, NULL);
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
    const SpRules *rules = report->study->profiles.rules;
    if (sp_report_count_profiles(report) == 0)
        return;
    bool claims_any = false;
    for (guint i = 0; i < report->runs->len; i++) {
        const SpRun *run = sp_report_run(report, i);
        for (guint cpu = 0; cpu < run->cpus->len; cpu++)
            claims_any |= sp_run_cpu(run, cpu)->categories.unclaimed != sp_run_cpu(run, cpu)->total;
    }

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
    g_autoptr(SpTable) table =
        sp_breakdown_table(report->run_categories, (SpBreakdownLook){.omits_zeros = true});
    sp_page_add_table(page, table);
}

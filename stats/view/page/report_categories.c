/* The report's category breakdown. */
#include <math.h>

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

static void add_chart(SpPage *page, const SpReport *report)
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
    sp_page_add_chart(page, shares, width);
    if (count > most)
        sp_page_add_text(page, SP_TONE_DIM, "The chart has the first %u of %u jobs.", most, count);
}

/* The categories that cost anything, as the columns from `first` on. */
static GArray *used_columns(const SpResults *results, guint first)
{
    GArray *columns = g_array_new(false, false, sizeof(guint));
    for (guint category = 0; category < sp_results_width(results) / 2; category++) {
        bool is_used = false;
        for (guint i = 0; i < results->rows->len; i++)
            is_used |=
                fabs(sp_value_to_double(sp_row_value(sp_results_row(results, i), category))) > 0;
        if (is_used)
            g_array_append_vals(columns, &(guint){first + category}, 1);
    }
    return columns;
}

/* NULL unless all the profiles have the same. */
static const char *common_unit(const SpResults *results)
{
    const char *unit = NULL;
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        if (sp_value_is_absent(sp_row_value(row, 0)))
            continue;
        if (unit && !g_str_equal(unit, row->record->metric.unit))
            return NULL;
        unit = row->record->metric.unit;
    }
    return unit;
}

static void begin_explorer(SpPage *page, const SpReport *report)
{
    const SpResults *results = report->run_categories;
    const char *unit = common_unit(results);
    g_autoptr(GArray) shares = used_columns(results, sp_results_width(results) / 2);
    g_autoptr(GArray) costs = used_columns(results, 0);
    g_autofree char *share = g_strconcat("Share of ", unit ? unit : "the total", NULL);
    static const char *const all[] = {"-c", NULL};
    SpDataset datasets[] = {
        {"shares", results, shares, share, report->categories_command, all, report->study->stats,
         unit},
        {"costs", results, costs, "Cost", report->categories_command, all, report->study->stats,
         unit},
    };
    sp_report_begin_explorer(page, report, "categories", datasets, unit ? 2 : 1);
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
    } else {
        sp_page_add_text(page, SP_TONE_DIM,
                         "The rules '%s' name none of these functions; --rules chooses others.",
                         origin);
    }
    if (claims_any) {
        begin_explorer(page, report);
        add_chart(page, report);
    }
    g_autoptr(SpTable) table =
        sp_breakdown_table(report->run_categories, (SpBreakdownLook){.omits_zeros = true});
    sp_page_add_table(page, table);
    if (claims_any)
        sp_page_end_live(page);
}

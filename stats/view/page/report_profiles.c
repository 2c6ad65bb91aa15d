/* Each job's flame graph and functions, in the report. */
#include "stats/view/page/report_sections.h"
#include "stats/view/table/profile_text.h"
#include "util/text.h"

#define LONGEST_SYMBOL 200
#define ALL_CPU_ROWS 2000 /* shared out among the jobs */

static void add_cost_columns(SpTable *table, const char *name, const char *share)
{
    sp_table_add_column(table, share, SP_COLUMN_PERCENT);
    sp_table_add_column(table, name, SP_COLUMN_NUMBER);
}

static void add_cost(SpTable *table, const SpCpuResult *sum, SpCost cost)
{
    sp_table_add_value(table, sp_value_percent(cost, sum->total));
    sp_table_add_value(table, sp_metric_value(&sum->metric, cost));
}

static SpTable *function_table(const SpCpuResult *sum)
{
    const SpFunctionList *list = sum->functions;
    bool has_totals = sum->shape != SP_SHAPE_FLAT;
    SpTable *table = sp_table_new();
    table->title = list->n_left_out ? g_strdup_printf("Top %zu of %zu functions", list->count,
                                                      list->count + list->n_left_out)
                                    : g_strdup("Functions");
    sp_table_add_column(table, "symbol", SP_COLUMN_TEXT);
    add_cost_columns(table, "self", "self%");
    if (has_totals)
        add_cost_columns(table, "total", "total%");
    if (sum->has_calls)
        sp_table_add_column(table, "calls", SP_COLUMN_NUMBER);
    if (list->has_instructions)
        sp_table_add_column(table, "insts", SP_COLUMN_NUMBER);

    for (size_t i = 0; i < list->count; i++) {
        const SpFunctionCost *row = &list->rows[i];
        g_autofree char *label = sp_text_shorten(row->label, LONGEST_SYMBOL);
        sp_table_add_text(table, label);
        add_cost(table, sum, row->self);
        if (has_totals)
            add_cost(table, sum, row->total);
        if (sum->has_calls)
            sp_table_add_value(table, sp_value_integer(row->calls));
        if (list->has_instructions)
            sp_table_add_value(table, sp_value_integer(row->instructions));
    }
    return table;
}

void sp_report_add_flame(SpPage *page, const SpReport *report, SpFlame *flame)
{
    g_autofree char *flags = sp_describe_profile_flags(&report->study->flags.source, NULL);
    sp_flame_set_scope(flame, flags);
    sp_page_add_flame(page, flame);
}

static void add_profile(SpPage *page, const SpReport *report, const SpRun *run,
                        const SpDigest *digest)
{
    const char *damage = sp_notes_first_damage(&run->notes);
    guint n_cpus = run->cpus->len;
    sp_page_add_panel(page, run->job->name);
    if (run->profile_status != SP_RUN_OK)
        sp_page_add_text(page, SP_TONE_WARN, "This profile is incomplete. %s",
                         damage ? damage : "");
    if (n_cpus > 1)
        sp_page_add_text(page, SP_TONE_DIM, "The sum of %u CPUs, from %s to %s.", n_cpus,
                         sp_run_cpu(run, 0)->cpu, sp_run_cpu(run, n_cpus - 1)->cpu);
    g_autofree char *total =
        sp_describe_total(&digest->sum.metric, digest->sum.total, digest->sum.untraced);
    if (digest->flame) {
        if (digest->sum.untraced) /* the graph says so too, but only where scripts run */
            sp_page_add_text(page, SP_TONE_WARN, "Tracing was off for a time: %s.", total);
        sp_report_add_flame(page, report, digest->flame);
    } else {
        sp_page_add_text(page, SP_TONE_DIM, "%s. Without whole stacks there is no flame graph.",
                         total);
    }
    g_autoptr(SpTable) functions = function_table(&digest->sum);
    sp_page_add_table(page, functions);

    size_t most_cpus = ALL_CPU_ROWS / report->runs->len;
    if (n_cpus > 1 && most_cpus > 1) {
        g_autoptr(SpTable) cpus = sp_report_cpu_table(report, run, most_cpus);
        sp_page_add_table(page, cpus);
    }
}

void sp_report_add_profiles(SpPage *page, const SpReport *report)
{
    if (sp_report_count_profiles(report) == 0)
        return;
    sp_page_add_section(page, "Profiles");
    sp_page_begin_panels(page, "Job");
    for (guint i = 0; i < report->runs->len; i++) {
        const SpDigest *digest = sp_report_digest(report, i);
        if (digest)
            add_profile(page, report, sp_report_run(report, i), digest);
    }
    sp_page_end_panels(page);
}

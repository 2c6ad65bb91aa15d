#include "stats/view/chart/category_chart.h"

#include "stats/measure/partition.h"
#include "stats/sweep/profile_request.h"
#include "stats/view/chart/job_labels.h"

#define DAMAGE_MARK "*"

typedef struct {
    const SpResults *results;
    bool absolute;
    bool by_cpu; /* some job has several */
    guint n_categories;
    guint fewest_runs;
    guint most_runs;
    bool has_damage;
    SpStrings units;
    SpStrings cpus;
} Plan;

static bool has_stack(const Plan *plan, const SpRow *row)
{
    return !sp_value_is_absent(sp_row_value(row, 2 * plan->n_categories)) ||
           !sp_value_is_absent(sp_row_value(row, plan->n_categories));
}

/* The members behind a stack: the sound ones if there are any. An empty profile has no shares. */
static guint count_averaged(const Plan *plan, const SpRow *row)
{
    if (!row->members)
        return plan->absolute || sp_value_to_double(sp_row_value(row, 2 * plan->n_categories)) != 0;
    const SpResults *runs = plan->results; /* members are numbered as the runs' columns are */
    while (runs->parent)
        runs = runs->parent;
    guint total = sp_measures_total(runs->measures);
    guint count = 0;
    for (guint i = 0; i < row->members->len; i++) {
        const SpRow *member = row->members->pdata[i];
        SpValue cost = sp_row_value(member, total);
        count +=
            sp_row_is_sound(member, SP_FROM_PROFILES) == sp_row_is_sound(row, SP_FROM_PROFILES) &&
            !sp_value_is_absent(cost) && (plan->absolute || sp_value_to_double(cost) != 0);
    }
    return count;
}

static void take_stock(Plan *plan, const GPtrArray *experiments)
{
    for (guint i = 0; i < experiments->len; i++)
        plan->by_cpu |= ((const GPtrArray *)experiments->pdata[i])->len > 1;
    for (guint i = 0; i < plan->results->rows->len; i++) {
        const SpRow *row = sp_results_row(plan->results, i);
        if (!has_stack(plan, row))
            continue;
        guint count = count_averaged(plan, row);
        plan->fewest_runs = count ? MIN(plan->fewest_runs, count) : plan->fewest_runs;
        plan->most_runs = MAX(plan->most_runs, count);
        plan->has_damage |= !sp_row_is_sound(row, SP_FROM_PROFILES);
        sp_strings_add(&plan->units, sp_span_of(row->record->metric.unit));
        sp_strings_add(&plan->cpus, sp_span_of(sp_row_axis(row, SP_AXIS_CPU)));
    }
}

static const char *member_noun(const SpResults *results)
{
    while (results->parent && results->parent->is_grouped && results->baseline)
        results = results->parent;
    return results->has_samples ? "repeats" : "members";
}

static char *describe_method(const Plan *plan)
{
    GString *note = g_string_new(NULL);
    const char *noun = member_noun(plan->results);
    const char *summary = plan->results->summary;
    if (plan->most_runs > 1) {
        bool is_mean =
            !plan->absolute && g_str_has_suffix(summary, "mean") && !strchr(summary, ' ');
        g_string_printf(note, "%s of ", is_mean ? "mean" : summary);
        note->str[0] = g_ascii_toupper(note->str[0]);
        if (plan->fewest_runs < plan->most_runs)
            g_string_append_printf(note, "%u to ", plan->fewest_runs);
        g_string_append_printf(note, "%u %s. ", plan->most_runs, noun);
    }
    if (plan->has_damage)
        g_string_append(note, DAMAGE_MARK " Only a part of this run could be read.");
    return g_strchomp(g_string_free(note, false));
}

static char *describe_subject(const Plan *plan, const SpJobLabels *labels)
{
    const SpJobSet *jobs = plan->results->jobs;
    const char *details[] = {
        jobs->job_file ? jobs->name : NULL,
        labels->shared,
        plan->cpus.count == 1 ? sp_strings_text(&plan->cpus, 0) : NULL,
    };
    GString *title = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++) {
        if (details[i] && *details[i] && !g_str_equal(details[i], SP_MERGED_CPU))
            g_string_append_printf(title, "%s%s", title->len ? ", " : "", details[i]);
    }
    return g_string_free(title, false);
}

static SpChart *start_chart(const Plan *plan, const SpJobLabels *labels)
{
    const char *unit = plan->units.count == 1 ? sp_strings_text(&plan->units, 0) : NULL;
    const char *inner = plan->by_cpu ? "CPU" : labels->inner;
    const char *outer = plan->by_cpu ? labels->inner : labels->outer;
    const char *baseline = plan->results->baseline;
    g_autofree char *axes = g_strjoin(", by ", inner, *outer ? outer : NULL, NULL);
    g_autofree char *share = g_strconcat("Share of ", unit ? unit : "the total",
                                         baseline ? " with " : NULL, baseline, NULL);
    g_autofree char *title = describe_subject(plan, labels);
    g_autofree char *note = describe_method(plan);
    SpChartLabels words = {
        .title = title,
        .value = plan->absolute ? "Cost" : share,
        .unit = plan->absolute ? unit : "%",
        .category = axes,
        .note = note,
    };
    SpChart *chart = sp_chart_new(SP_CHART_STACKED, &words);
    for (guint category = 0; category < plan->n_categories; category++)
        sp_chart_add_series(chart, sp_results_measure(plan->results, category)->subject);
    return chart;
}

static void add_stack(SpChart *chart, const Plan *plan, const SpJobLabel *job, const SpRow *row,
                      guint n_members)
{
    bool is_whole = sp_row_is_sound(row, SP_FROM_PROFILES) || !has_stack(plan, row);
    g_autofree char *label = g_strconcat(plan->by_cpu ? sp_row_axis(row, SP_AXIS_CPU) : job->label,
                                         is_whole ? "" : DAMAGE_MARK, NULL);
    size_t place = sp_chart_add_category(chart, plan->by_cpu ? job->label : job->group, label);
    if (!has_stack(plan, row)) {
        sp_chart_set(chart, 0, place, (SpChartPoint){.note = sp_row_status(row)});
        return;
    }
    guint count = count_averaged(plan, row);
    g_autofree char *note = NULL;
    if (count == 0)
        note = g_strdup("its total is zero");
    else if (n_members > 1)
        note = g_strdup_printf("%s of %u of %u %s", plan->results->summary, count, n_members,
                               member_noun(plan->results));
    guint first = plan->absolute ? 0 : plan->n_categories;
    for (guint category = 0; category < plan->n_categories; category++)
        sp_chart_set(chart, category, place,
                     (SpChartPoint){sp_row_value(row, first + category), .note = note});
}

static SpChart *draw(const Plan *plan, const GPtrArray *experiments)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (guint i = 0; i < experiments->len; i++)
        g_ptr_array_add(
            jobs,
            (SpJob *)((const SpRow *)((const GPtrArray *)experiments->pdata[i])->pdata[0])->job);
    g_auto(SpJobLabels) labels =
        sp_label_jobs(plan->results->jobs, jobs, (uint64_t)~plan->results->axes, !plan->by_cpu);
    SpChart *chart = start_chart(plan, &labels);
    for (guint i = 0; i < labels.labels->len; i++) {
        const SpJobLabel *job = &g_array_index(labels.labels, SpJobLabel, i);
        const GPtrArray *rows = experiments->pdata[job->job];
        for (guint j = 0; j < rows->len; j++) {
            const SpRow *row = rows->pdata[j];
            add_stack(chart, plan, job, row, row->members ? row->members->len + row->n_absent : 1);
        }
    }
    return chart;
}

SpChart *sp_category_chart(const SpResults *results, bool absolute, GError **error)
{
    g_autoptr(GPtrArray) experiments = sp_partition(results->rows, sp_outer_axes(results));
    Plan plan = {results, absolute, .n_categories = sp_results_width(results) / 2,
                 .fewest_runs = G_MAXUINT};
    take_stock(&plan, experiments);
    SpChart *chart = NULL;
    if (absolute && results->baseline)
        sp_fail(error,
                "--normalize draws shares of the baseline's total, so it can't be --absolute");
    else if (absolute && plan.units.count > 1)
        sp_fail(error,
                "some profiles are in %s and others in %s, which can't share an axis; "
                "choose one with --metric, or draw percentages",
                sp_strings_text(&plan.units, 0), sp_strings_text(&plan.units, 1));
    else
        chart = draw(&plan, experiments);
    sp_strings_clear(&plan.units);
    sp_strings_clear(&plan.cpus);
    return chart;
}

#include "stats/view/chart/category_chart.h"

#include "stats/sweep/profile_request.h"
#include "stats/view/chart/job_labels.h"

#define DAMAGE_MARK "*"

/* Sums over some of the repeats of one experiment, for one CPU. */
typedef struct {
    guint n_runs;
    guint n_shares; /* the runs whose total isn't zero */
    SpValue *costs;
    double *shares;
} Sums;

typedef struct {
    char *cpu;
    Sums whole;
    Sums damaged; /* shown only if no repeat is whole */
} Stack;

typedef struct {
    GPtrArray *stacks;
    guint n_runs;
    SpRunStatus status; /* of its last run */
} Experiment;

struct SpCategoryChart {
    const SpJobSet *jobs;
    const SpRules *rules;
    GPtrArray *experiments;
    GPtrArray *first_jobs; /* one for each experiment */
    GHashTable *by_key;
    SpStrings units;
    SpStrings cpus;
};

static void free_stack(void *data)
{
    Stack *stack = data;
    g_free(stack->cpu);
    g_free(stack->whole.costs);
    g_free(stack->whole.shares);
    g_free(stack->damaged.costs);
    g_free(stack->damaged.shares);
    g_free(stack);
}

static void free_experiment(void *data)
{
    Experiment *experiment = data;
    g_ptr_array_unref(experiment->stacks);
    g_free(experiment);
}

SpCategoryChart *sp_category_chart_new(const SpJobSet *jobs, const SpRules *rules)
{
    SpCategoryChart *builder = g_new0(SpCategoryChart, 1);
    builder->jobs = jobs;
    builder->rules = rules;
    builder->experiments = g_ptr_array_new_with_free_func(free_experiment);
    builder->first_jobs = g_ptr_array_new();
    builder->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return builder;
}

void sp_category_chart_free(SpCategoryChart *builder)
{
    if (!builder)
        return;
    g_ptr_array_unref(builder->experiments);
    g_ptr_array_unref(builder->first_jobs);
    g_hash_table_unref(builder->by_key);
    sp_strings_clear(&builder->units);
    sp_strings_clear(&builder->cpus);
    g_free(builder);
}

static Experiment *experiment_of(SpCategoryChart *builder, SpJob *job)
{
    g_autofree char *key = sp_experiment_key(builder->jobs, job);
    Experiment *experiment = g_hash_table_lookup(builder->by_key, key);
    if (experiment)
        return experiment;
    experiment = g_new0(Experiment, 1);
    experiment->stacks = g_ptr_array_new_with_free_func(free_stack);
    g_ptr_array_add(builder->experiments, experiment);
    g_ptr_array_add(builder->first_jobs, job);
    g_hash_table_insert(builder->by_key, g_steal_pointer(&key), experiment);
    return experiment;
}

static Stack *stack_of(Experiment *experiment, const char *cpu)
{
    for (guint i = 0; i < experiment->stacks->len; i++) {
        Stack *stack = experiment->stacks->pdata[i];
        if (g_str_equal(stack->cpu, cpu))
            return stack;
    }
    Stack *stack = g_new0(Stack, 1);
    stack->cpu = g_strdup(cpu);
    g_ptr_array_add(experiment->stacks, stack);
    return stack;
}

static void add_result(Sums *sums, const SpCpuResult *result, uint32_t n_categories)
{
    if (sums->n_runs == 0) {
        sums->costs = g_new0(SpValue, n_categories);
        sums->shares = g_new0(double, n_categories);
    }
    for (SpCategoryId id = 0; id < n_categories; id++) {
        SpCost cost = result->categories.by_stack[id];
        SpValue value = sp_metric_value(&result->metric, cost);
        sums->costs[id] = sums->n_runs ? sp_value_add(sums->costs[id], value) : value;
        if (result->total)
            sums->shares[id] += sp_value_to_double(sp_value_percent(cost, result->total));
    }
    sums->n_runs++;
    sums->n_shares += result->total != 0;
}

void sp_category_chart_add(SpCategoryChart *builder, const SpRun *run)
{
    Experiment *experiment = experiment_of(builder, run->job);
    experiment->n_runs++;
    experiment->status = run->profile_status;
    for (guint i = 0; run->cpus && i < run->cpus->len; i++) {
        const SpCpuResult *result = sp_run_cpu(run, i);
        Stack *stack = stack_of(experiment, result->cpu);
        add_result(run->profile_status == SP_RUN_OK ? &stack->whole : &stack->damaged, result,
                   sp_rules_count(builder->rules));
        sp_strings_add(&builder->units, sp_span_of(result->metric.unit));
        sp_strings_add(&builder->cpus, sp_span_of(result->cpu));
    }
}

/* A chart while its stacks are added. */
typedef struct {
    const SpCategoryChart *builder;
    bool absolute;
    bool by_cpu; /* some job has several */
    guint fewest_runs;
    guint most_runs;
    bool has_damage;
} Plan;

static const Sums *shown_sums(const Stack *stack)
{
    return stack->whole.n_runs ? &stack->whole : &stack->damaged;
}

static guint runs_averaged(const Plan *plan, const Sums *sums)
{
    return plan->absolute ? sums->n_runs : sums->n_shares;
}

static Plan make_plan(const SpCategoryChart *builder, bool absolute)
{
    Plan plan = {.builder = builder, .absolute = absolute, .fewest_runs = G_MAXUINT};
    for (guint i = 0; i < builder->experiments->len; i++) {
        const GPtrArray *stacks = ((const Experiment *)builder->experiments->pdata[i])->stacks;
        plan.by_cpu |= stacks->len > 1;
        for (guint j = 0; j < stacks->len; j++) {
            const Stack *stack = stacks->pdata[j];
            guint count = runs_averaged(&plan, shown_sums(stack));
            plan.fewest_runs = count ? MIN(plan.fewest_runs, count) : plan.fewest_runs;
            plan.most_runs = MAX(plan.most_runs, count);
            plan.has_damage |= stack->whole.n_runs == 0;
        }
    }
    return plan;
}

static char *describe_method(const Plan *plan)
{
    GString *note = g_string_new(NULL);
    if (plan->most_runs > 1 && plan->fewest_runs == plan->most_runs)
        g_string_printf(note, "Mean of %u repeats. ", plan->most_runs);
    else if (plan->most_runs > 1)
        g_string_printf(note, "Mean of %u to %u repeats. ", plan->fewest_runs, plan->most_runs);
    if (plan->has_damage)
        g_string_append(note, DAMAGE_MARK " Only a part of this run could be read.");
    return g_strchomp(g_string_free(note, false));
}

static char *describe_subject(const SpCategoryChart *builder, const SpJobLabels *labels)
{
    const char *details[] = {
        builder->jobs->job_file ? builder->jobs->name : NULL,
        labels->shared,
        builder->cpus.count == 1 ? sp_strings_text(&builder->cpus, 0) : NULL,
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
    const SpCategoryChart *builder = plan->builder;
    const char *unit = builder->units.count == 1 ? sp_strings_text(&builder->units, 0) : NULL;
    const char *inner = plan->by_cpu ? "CPU" : labels->inner;
    const char *outer = plan->by_cpu ? labels->inner : labels->outer;
    g_autofree char *axes = g_strjoin(", by ", inner, *outer ? outer : NULL, NULL);
    g_autofree char *share = g_strconcat("Share of ", unit ? unit : "the total", NULL);
    g_autofree char *title = describe_subject(builder, labels);
    g_autofree char *note = describe_method(plan);
    SpChart *chart = sp_chart_new(SP_CHART_STACKED, &(SpChartLabels){
                                                        .title = title,
                                                        .value = plan->absolute ? "Cost" : share,
                                                        .unit = plan->absolute ? unit : "%",
                                                        .category = axes,
                                                        .note = note,
                                                    });
    for (SpCategoryId id = 0; id < sp_rules_count(builder->rules); id++)
        sp_chart_add_series(chart, sp_rules_category(builder->rules, id));
    return chart;
}

static SpValue mean_of(const Plan *plan, const Sums *sums, SpCategoryId id)
{
    guint count = runs_averaged(plan, sums);
    if (count == 0)
        return SP_ABSENT;
    if (!plan->absolute)
        return sp_value_real(sums->shares[id] / count);
    return count == 1 ? sums->costs[id]
                      : sp_value_real(sp_value_to_double(sums->costs[id]) / count);
}

static void add_stack(SpChart *chart, const Plan *plan, const SpJobLabel *job,
                      const Experiment *experiment, const Stack *stack)
{
    const Sums *sums = shown_sums(stack);
    guint count = runs_averaged(plan, sums);
    g_autofree char *label = g_strconcat(plan->by_cpu ? stack->cpu : job->label,
                                         stack->whole.n_runs ? "" : DAMAGE_MARK, NULL);
    g_autofree char *note = NULL;
    if (count == 0)
        note = g_strdup("its total is zero");
    else if (experiment->n_runs > 1)
        note = g_strdup_printf("mean of %u of %u repeats", count, experiment->n_runs);
    size_t place = sp_chart_add_category(chart, plan->by_cpu ? job->label : job->group, label);
    for (SpCategoryId id = 0; id < sp_rules_count(plan->builder->rules); id++)
        sp_chart_set(chart, id, place, (SpChartPoint){mean_of(plan, sums, id), .note = note});
}

static void add_gap(SpChart *chart, const Plan *plan, const SpJobLabel *job, SpRunStatus status)
{
    size_t place = plan->by_cpu ? sp_chart_add_category(chart, job->label, "")
                                : sp_chart_add_category(chart, job->group, job->label);
    const char *why = status == SP_RUN_OK ? NULL : sp_run_status_name(status);
    sp_chart_set(chart, 0, place, (SpChartPoint){.note = why});
}

SpChart *sp_category_chart_make(const SpCategoryChart *builder, bool absolute, GError **error)
{
    if (absolute && builder->units.count > 1) {
        sp_fail(error,
                "some profiles are in %s and others in %s, which can't share an axis; "
                "choose one with --metric, or draw percentages",
                sp_strings_text(&builder->units, 0), sp_strings_text(&builder->units, 1));
        return NULL;
    }
    Plan plan = make_plan(builder, absolute);
    g_auto(SpJobLabels) labels = sp_label_jobs(builder->jobs, builder->first_jobs, !plan.by_cpu);
    SpChart *chart = start_chart(&plan, &labels);
    for (guint i = 0; i < labels.labels->len; i++) {
        const SpJobLabel *job = &g_array_index(labels.labels, SpJobLabel, i);
        const Experiment *experiment = builder->experiments->pdata[job->job];
        if (experiment->stacks->len == 0)
            add_gap(chart, &plan, job, experiment->status);
        for (guint j = 0; j < experiment->stacks->len; j++)
            add_stack(chart, &plan, job, experiment, experiment->stacks->pdata[j]);
    }
    return chart;
}

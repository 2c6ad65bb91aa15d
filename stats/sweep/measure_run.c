#include "stats/sweep/measure_run.h"

#include "stats/profile/plain_name.h"

static char *describe_problem(const SpRun *run, SpRunStatus status)
{
    const char *damage = sp_notes_first_damage(&run->notes);
    const char *state = status == SP_RUN_OK ? "damaged" : sp_run_status_name(status);
    return g_strdup_printf("is %s%s%s", state, damage ? ": " : "", damage ? damage : "");
}

GArray *sp_measure_stat_row(SpMeasures *measures, const SpStatRow *row)
{
    GArray *stats = sp_measure_array_new(row->n_cells);
    for (size_t i = 0; i < row->n_cells; i++) {
        const SpStatCell *cell = &row->cells[i];
        if (!sp_value_is_absent(cell->value))
            sp_measures_append(measures, stats, cell->name, cell->unit, cell->value);
    }
    return stats;
}

/* Each CPU's costs have their own number of decimals. */
static GArray *sum_categories(SpMeasures *measures, const SpRun *run, const SpRules *rules,
                              bool by_symbol)
{
    GArray *sums = sp_measure_array_new(sp_rules_count(rules));
    for (SpCategoryId category = 0; category < sp_rules_count(rules); category++) {
        SpValue sum = sp_value_integer(0);
        for (guint i = 0; i < run->cpus->len; i++) {
            const SpCpuResult *cpu = sp_run_cpu(run, i);
            const SpCost *costs = by_symbol ? cpu->categories.by_symbol : cpu->categories.by_stack;
            sum = sp_value_add(sum, sp_metric_value(&cpu->metric, costs[category]));
        }
        sp_measures_append(measures, sums, sp_rules_category(rules, category), NULL, sum);
    }
    return sums;
}

static GArray *sum_symbols(SpMeasures *measures, const SpRun *run)
{
    GArray *sums = sp_measure_array_new(sp_run_cpu(run, 0)->functions->count);
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < run->cpus->len; i++) {
        const SpCpuResult *cpu = sp_run_cpu(run, i);
        for (size_t row = 0; row < cpu->functions->count; row++) {
            const SpFunctionCost *function = &cpu->functions->rows[row];
            g_autofree char *name = sp_stable_function_name(function->name);
            SpMeasure symbol = {.name = sp_measures_intern(measures, name)};
            symbol.detail = sp_measures_intern(measures, function->file);
            symbol.value = sp_metric_value(&cpu->metric, function->self);
            guint place =
                sp_int_map_add(&places, sp_pair_key(symbol.name, symbol.detail), sums->len);
            if (place == sums->len) {
                g_array_append_val(sums, symbol);
                continue;
            }
            SpValue *sum = &g_array_index(sums, SpMeasure, place).value;
            *sum = sp_value_add(*sum, symbol.value);
        }
    }
    return sums;
}

static char *find_mixed_units(const SpRun *run)
{
    const SpCpuResult *first = sp_run_cpu(run, 0);
    for (guint i = 1; i < run->cpus->len; i++) {
        const SpCpuResult *cpu = sp_run_cpu(run, i);
        if (!sp_metrics_are_alike(&first->metric, &cpu->metric))
            return g_strdup_printf("has %s for %s but %s for %s, which can't be added",
                                   first->metric.name, first->cpu, cpu->metric.name, cpu->cpu);
    }
    return NULL;
}

static void measure_profiles(SpMeasures *measures, const SpProfileRequest *request,
                             const SpRun *run, SpMeasuredRun *measured)
{
    measured->profile_problem = find_mixed_units(run);
    measured->metric = sp_metric_copy(&sp_run_cpu(run, 0)->metric);
    measured->total = sp_value_integer(0);
    measured->cpus = g_new0(char *, run->cpus->len + 1);
    bool has_stacks = true;
    for (guint i = 0; i < run->cpus->len; i++) {
        const SpCpuResult *cpu = sp_run_cpu(run, i);
        measured->cpus[i] = g_strdup(cpu->cpu);
        measured->total = sp_value_add(measured->total, sp_metric_value(&cpu->metric, cpu->total));
        has_stacks &= cpu->shape == SP_SHAPE_TREE;
    }
    if (request->want_categories)
        measured->categories = sum_categories(measures, run, request->rules, !has_stacks);
    if (request->want_categories && has_stacks)
        measured->own_categories = sum_categories(measures, run, request->rules, true);
    if (request->want_functions)
        measured->symbols = sum_symbols(measures, run);
}

static GArray *measure_config(SpMeasures *measures, const SpConfig *config)
{
    GArray *settings = g_array_sized_new(false, false, sizeof(SpSetting), (guint)config->count);
    for (size_t i = 0; i < config->count; i++) {
        SpSetting setting = {.name = sp_measures_intern(measures, config->parameters[i].name)};
        setting.value = sp_measures_intern(measures, config->parameters[i].value);
        g_array_append_val(settings, setting);
    }
    return settings;
}

void sp_measure_run(SpMeasures *measures, const SpSweep *sweep, const SpRun *run)
{
    SpMeasuredRun *measured = sp_measures_of(measures, run->job);

    /* An optional file that isn't there leaves no damage. Damage that the profiles don't account
     * for is the statistics', even if the chosen dump was whole. */
    bool profiles_failed = sweep->profiles && run->profile_status != SP_RUN_OK &&
                           (run->profile_status != SP_RUN_MISSING || !sweep->profiles->optional ||
                            (sp_run_files_profiles(&run->job->files) && !run->job->is_file));
    bool stats_failed =
        sweep->stats && run->notes.damaged && (run->stats_status != SP_RUN_OK || !profiles_failed);
    if (stats_failed) {
        measured->stats_problem = describe_problem(run, run->stats_status);
    } else if (sweep->stats && run->stats_status == SP_RUN_OK) {
        measured->stats = sp_measure_stat_row(measures, sp_run_stat_row(run, 0));
        measured->n_dumps = run->n_dumps;
    }

    if (profiles_failed || (sweep->profiles && !sweep->stats && run->notes.damaged))
        measured->profile_problem = describe_problem(run, run->profile_status);
    else if (sweep->profiles && run->cpus->len)
        measure_profiles(measures, sweep->profiles, run, measured);

    if (run->config && !measured->settings)
        measured->settings = measure_config(measures, run->config);
}

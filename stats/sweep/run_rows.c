#include "stats/sweep/run_rows.h"

#include "stats/profile/plain_name.h"
#include "util/privacy.h"

SpRowFiller sp_row_filler(SpResults *results, const SpSweep *sweep)
{
    return (SpRowFiller){results, sweep, .cells = sp_new_cells()};
}

void sp_row_filler_clear(SpRowFiller *filler)
{
    sp_int_map_clear(&filler->columns);
    g_array_unref(filler->cells);
}

static SpFault fault_of(const SpRowFiller *filler, const SpRun *run, SpRunStatus status)
{
    const char *damage = sp_notes_first_damage(&run->notes);
    g_autofree char *private = damage ? sp_shorten_homes(damage) : NULL;
    damage = private ? private : damage;
    const char *state = status == SP_RUN_OK ? "damaged" : sp_run_status_name(status);
    const char *text = sp_measures_printf(filler->results->measures, "is %s%s%s", state,
                                          damage ? ": " : "", damage ? damage : "");
    return (SpFault){.text = text, .job = run->job, .status = status};
}

static guint column_of(SpRowFiller *filler, const SpStatCell *cell)
{
    SpMeasures *measures = filler->results->measures;
    guint column = sp_int_map_find(&filler->columns, (uintptr_t)cell->name);
    if (column != SP_NO_INDEX && (*sp_measure_at(measures, column)->unit || !*cell->unit))
        return column;
    column = sp_measures_add(
        measures, (SpMeasure){.subject = cell->name, .unit = cell->unit, .item = cell->item});
    SpMeasure *measure = sp_measure_at(measures, column);
    measure->kind = cell->kind;
    measure->item = MIN(measure->item, cell->item);
    return sp_int_map_add(&filler->columns, (uintptr_t)cell->name, column);
}

void sp_fill_stats(SpRowFiller *filler, SpRow *row, SpStatRow *stats)
{
    g_array_set_size(filler->cells, (guint)stats->n_cells);
    guint count = 0;
    for (size_t i = 0; i < stats->n_cells; i++) {
        const SpStatCell *cell = &stats->cells[i];
        guint column = column_of(filler, cell);
        if (!sp_value_is_absent(cell->value))
            g_array_index(filler->cells, SpNewCell, count++) =
                (SpNewCell){column, cell->value, stats->margins ? stats->margins[i] : SP_ABSENT};
    }
    g_array_set_size(filler->cells, count);
    sp_row_take_cells(row, filler->cells);
    row->faults[SP_FROM_STATS] = (SpFault){0};
    g_strfreev(row->record->busy_cpus);
    g_strfreev(row->record->idle_cpus);
    row->record->busy_cpus = g_steal_pointer(&stats->busy_cpus);
    row->record->idle_cpus = g_steal_pointer(&stats->idle_cpus);
    for (guint i = 0; stats->samples && i < stats->samples->len; i++) {
        SpCellSamples *samples = &g_array_index(stats->samples, SpCellSamples, i);
        if (!samples->is_operand)
            samples->place = column_of(filler, &stats->cells[samples->place]);
    }
    g_clear_pointer(&row->record->samples, g_array_unref);
    row->record->samples = g_steal_pointer(&stats->samples);
    row->operands = stats->operands;
    if (stats->operands)
        g_ptr_array_add(filler->results->operands, g_steal_pointer(&stats->operands));
}

static void add_cost(const SpRowFiller *filler, SpMeasure measure, const SpCpuResult *cpu,
                     SpCost cost)
{
    const SpProfileRequest *request = filler->sweep->profiles;
    measure.unit = cpu->metric.unit;
    if (request->more_metrics)
        measure.metric_name =
            measure.metric ? request->more_metrics[measure.metric - 1] : request->metric;
    SpMeasures *measures = filler->results->measures;
    guint column = measure.detail ? sp_measures_add_function(measures, measure)
                                  : sp_measures_add(measures, measure);
    sp_new_cells_add(filler->cells, column, sp_metric_value(&cpu->metric, cost), SP_ABSENT);
}

static void add_self_costs(const SpRowFiller *filler, SpMeasure measure, const SpCpuResult *cpu,
                           const SpFunctionList *list)
{
    for (size_t i = 0; list && i < list->count; i++) {
        g_autofree char *name = sp_stable_function_name(list->rows[i].name);
        measure.subject = name;
        measure.detail = list->rows[i].file;
        add_cost(filler, measure, cpu, list->rows[i].self);
    }
}

static void add_costs(const SpRowFiller *filler, const SpCpuResult *cpu, guint metric,
                      bool has_stacks)
{
    const SpRules *rules = filler->sweep->profiles->rules;
    add_cost(filler, (SpMeasure){SP_FAMILY_TOTAL, SP_TOTAL_NAME, .metric = metric}, cpu,
             cpu->total);
    for (SpCategoryId id = 0; cpu->categories.by_stack && id < sp_rules_count(rules); id++) {
        SpMeasure measure = {SP_FAMILY_CATEGORY, sp_rules_category(rules, id), .metric = metric};
        add_cost(filler, measure, cpu,
                 (has_stacks ? cpu->categories.by_stack : cpu->categories.by_symbol)[id]);
        measure.family = SP_FAMILY_OWN_CATEGORY;
        if (has_stacks)
            add_cost(filler, measure, cpu, cpu->categories.by_symbol[id]);
    }
    for (guint i = 0; cpu->claims && i < cpu->claims->len; i++) {
        const SpNamedClaim *claim = &g_array_index(cpu->claims, SpNamedClaim, i);
        add_cost(filler,
                 (SpMeasure){.family = SP_FAMILY_CLAIM,
                             .subject = claim->function,
                             .detail = sp_rules_category(rules, claim->category)},
                 cpu, claim->cost);
    }
    if (!sp_results_has_axis(filler->results, SP_AXIS_CPU)) {
        add_self_costs(filler, (SpMeasure){SP_FAMILY_SYMBOL, .metric = metric}, cpu,
                       cpu->functions);
        add_self_costs(filler, (SpMeasure){SP_FAMILY_INSTRUCTION, .metric = metric}, cpu,
                       cpu->instructions);
    }
}

/* Only the first metric's unit is kept for each run, so another must have one unit in all. */
static const char *find_other_unit(const SpRowFiller *filler, const SpCpuResult *cpu)
{
    SpMeasures *measures = filler->results->measures;
    for (guint metric = 1; metric < sp_cpu_metric_count(cpu); metric++) {
        const SpMetric *own = &sp_cpu_in_metric(cpu, metric)->metric;
        guint total = sp_measures_total_in(measures, metric);
        const char *unit = sp_measure_at(measures, total)->unit;
        if (*unit && !g_str_equal(unit, own->unit))
            return sp_measures_printf(measures, "has %s in %s, and an earlier one in %s", own->name,
                                      own->unit, unit);
    }
    return NULL;
}

/* The sum of `count` of the run's CPUs, from `first` on. */
static void fill_costs(const SpRowFiller *filler, SpRow *row, const SpRun *run, guint first,
                       guint count)
{
    const SpCpuResult *const *cpus = (const SpCpuResult *const *)run->cpus->pdata + first;
    bool has_stacks = true;
    for (guint i = 0; i < count; i++) {
        has_stacks &= cpus[i]->shape == SP_SHAPE_TREE;
        const char *text = find_other_unit(filler, cpus[i]);
        if (!sp_metrics_are_alike(&cpus[0]->metric, &cpus[i]->metric))
            text = sp_measures_printf(
                filler->results->measures, "has %s for %s but %s for %s, which can't be added",
                cpus[0]->metric.name, cpus[0]->cpu, cpus[i]->metric.name, cpus[i]->cpu);
        if (!text)
            continue;
        row->faults[SP_FROM_PROFILES] =
            (SpFault){.text = text, .job = run->job, .status = SP_RUN_TRUNCATED};
        return;
    }
    SpRunRecord *record = row->record;
    record->has_stacks = has_stacks;
    record->has_claims = cpus[0]->claims != NULL;
    record->reduced_with =
        sp_measures_keep(filler->results->measures, run->reduced_with ? run->reduced_with : "");
    record->metric = sp_metric_copy(&cpus[0]->metric);
    record->cpus = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        record->cpus[i] = g_strdup(cpus[i]->cpu);
        __builtin_add_overflow(record->untraced, cpus[i]->untraced, &record->untraced);
        record->has_commit_times |= cpus[i]->has_commit_times;
        record->attribution = MAX(record->attribution, cpus[i]->attribution);
        for (guint metric = 0; metric < sp_cpu_metric_count(cpus[i]); metric++)
            add_costs(filler, sp_cpu_in_metric(cpus[i], metric), metric, has_stacks);
    }
    sp_row_add_cells(row, filler->cells);
}

/* An optional file that isn't there leaves no damage. */
static bool profiles_failed(const SpSweep *sweep, const SpRun *run)
{
    if (!sweep->profiles || run->profile_status == SP_RUN_OK)
        return sweep->profiles && !sweep->stats && run->notes.is_broken;
    return run->profile_status != SP_RUN_MISSING || !sweep->profiles->optional ||
           (sp_run_files_profiles(&run->job->files) && !run->job->is_file);
}

static void fill_profiles(const SpRowFiller *filler, SpRow *row, const SpRun *run, guint first,
                          guint count)
{
    SpFault *fault = &row->faults[SP_FROM_PROFILES];
    if (profiles_failed(filler->sweep, run))
        *fault = fault_of(filler, run, MAX(run->profile_status, SP_RUN_TRUNCATED));
    else if (count)
        *fault = (SpFault){0};
    if (count)
        fill_costs(filler, row, run, first, count);
    if (run->notes.damaged && !run->notes.is_broken)
        row->record->gap = fault_of(filler, run, SP_RUN_OK).text;
}

void sp_fill_row(SpRowFiller *filler, SpRow *row, const SpRun *run)
{
    fill_profiles(filler, row, run, 0, run->cpus->len);
    for (size_t i = 0; run->config && i < run->config->count; i++)
        sp_run_record_add_setting(row->record, filler->results->measures,
                                  run->config->parameters[i].name,
                                  run->config->parameters[i].value);
    sp_results_settle(filler->results, row);
}

void sp_fill_functions(SpRowFiller *filler, SpRow *row, const SpRun *run)
{
    if (!sp_row_is_sound(row, SP_FROM_PROFILES))
        return;
    if (run->profile_status != SP_RUN_OK) {
        row->faults[SP_FROM_PROFILES] = fault_of(filler, run, run->profile_status);
        sp_results_settle(filler->results, row);
        return;
    }
    for (guint i = 0; i < run->cpus->len; i++) {
        for (guint metric = 0; metric < sp_cpu_metric_count(sp_run_cpu(run, i)); metric++) {
            const SpCpuResult *cpu = sp_cpu_in_metric(sp_run_cpu(run, i), metric);
            add_self_costs(filler, (SpMeasure){SP_FAMILY_SYMBOL, .metric = metric}, cpu,
                           cpu->functions);
        }
    }
    sp_row_add_cells(row, filler->cells);
}

static void place_cpu_row(SpMeasures *texts, SpRow *row, const SpCpuResult *cpu)
{
    sp_row_set_inner(row, SP_AXIS_CPU, sp_measures_keep(texts, cpu->cpu));
    if (cpu->tick.given)
        sp_row_set_inner(row, SP_AXIS_TICK,
                         sp_measures_printf(texts, "%" G_GUINT64_FORMAT, cpu->tick.value));
}

static void add_cpu_rows(const SpRowFiller *filler, const SpRun *run)
{
    for (guint i = 0; i < MAX(run->cpus->len, 1); i++) {
        SpRow *row = sp_results_add_run(filler->results, run->job);
        if (run->cpus->len)
            place_cpu_row(filler->results->measures, row, sp_run_cpu(run, i));
        fill_profiles(filler, row, run, i, run->cpus->len > 0);
        sp_results_settle(filler->results, row);
    }
}

/* `stats` is NULL for a run that has no dump to show. */
static void add_dump_row(SpRowFiller *filler, const SpRun *run, SpStatRow *stats)
{
    SpMeasures *texts = filler->results->measures;
    SpRow *row = sp_results_add_run(filler->results, run->job);
    row->record->n_dumps = run->n_dumps;
    row->record->dump_choice = run->dump_choice ? sp_measures_keep(texts, run->dump_choice) : NULL;
    if (stats && sp_results_has_axis(filler->results, SP_AXIS_DUMP)) {
        sp_row_set_inner(row, SP_AXIS_DUMP, sp_measures_printf(texts, "%zu", stats->dump));
        row->dump_label = stats->label ? sp_measures_keep(texts, stats->label) : NULL;
    }
    if (stats && !stats->cut)
        sp_fill_stats(filler, row, stats);
    else if (filler->sweep->stats && run->notes.is_broken &&
             (stats || run->stats_status != SP_RUN_MISSING || !filler->sweep->stats->optional))
        row->faults[SP_FROM_STATS] =
            fault_of(filler, run, stats ? SP_RUN_TRUNCATED : run->stats_status);

    /* Damage that the profiles don't account for is the statistics', even if this dump is whole. */
    if (stats && !stats->cut && run->notes.is_broken && !profiles_failed(filler->sweep, run))
        row->record->stats_damage = fault_of(filler, run, SP_RUN_OK).text;
    if (!stats || stats == sp_run_stat_row(run, 0))
        sp_fill_row(filler, row, run);
    sp_results_settle(filler->results, row);
}

void sp_add_run_rows(SpRowFiller *filler, SpRun *run)
{
    if (sp_results_has_axis(filler->results, SP_AXIS_CPU)) {
        add_cpu_rows(filler, run);
        return;
    }
    bool shows_failure = false;
    for (guint i = 0; i < run->stat_rows->len; i++) {
        add_dump_row(filler, run, &g_array_index(run->stat_rows, SpStatRow, i));
        shows_failure |= sp_run_stat_row(run, i)->cut;
    }
    if (run->stat_rows->len == 0 || (run->stats_status != SP_RUN_OK && !shows_failure))
        add_dump_row(filler, run, NULL);
}

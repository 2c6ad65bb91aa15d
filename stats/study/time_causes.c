#include "stats/study/time_causes.h"

#include "stats/measure/significance.h"

typedef struct {
    SpStudy *study;
    SpTimeReader *reader;
    GHashTable *records; /* by job */
} Rereading;

static void keep_if_needed(const Rereading *reading, SpRunRecord *record, const char *name,
                           SpValue value)
{
    if (!sp_value_is_absent(value) && sp_time_reader_needs(reading->reader, name))
        sp_run_record_add_time_stat(record, reading->study->measures, name, value);
}

static void take_from_row(const Rereading *reading, const SpResults *results, const SpRow *row)
{
    for (guint i = 0; i < row->n_cells; i++) {
        const SpMeasure *measure = sp_results_measure(results, row->columns[i]);
        if (measure->family == SP_FAMILY_STAT)
            keep_if_needed(reading, row->record, measure->name, row->values[i]);
    }
}

static bool take_from_run(SpRun *run, void *data, G_GNUC_UNUSED GError **error)
{
    const Rereading *reading = data;
    SpRunRecord *record = g_hash_table_lookup(reading->records, run->job);
    const SpStatRow *row = run->stats_status == SP_RUN_OK ? sp_run_stat_row(run, 0) : NULL;
    for (size_t i = 0; row && i < row->n_cells; i++)
        keep_if_needed(reading, record, row->cells[i].name, row->cells[i].value);
    return true;
}

/* A pipe can't be read twice. */
static bool has_stats_file(const SpJob *job)
{
    char **paths = job->files.paths[SP_FILE_STATS];
    return paths && !g_str_equal(paths[0], "-") && g_file_test(paths[0], G_FILE_TEST_IS_REGULAR);
}

static void read_again(Rereading *reading, const SpJobSet *jobs, GPtrArray *chosen)
{
    const SpStudy *study = reading->study;
    g_autoptr(SpStatsRequest) request = sp_stats_request_new(NULL, NULL, NULL);
    sp_stats_request_add(request, SP_EVERY_STAT, NULL, NULL, NULL);
    request->dump = study->stats->dump;
    request->delta = study->stats->delta;
    request->sum_dumps = study->stats->sum_dumps;
    request->optional = request->lenient = true;

    SpJobSet subset = *jobs;
    subset.jobs = chosen;
    SpSweep sweep = sp_sweep_for(&study->flags.runs, &subset);
    sweep.damage = SP_DAMAGE_IS_DATA;
    sweep.is_quiet = true;
    sweep.stats = request;
    sweep.deliver = take_from_run;
    sweep.data = reading;
    sp_sweep_run(&sweep, NULL);
}

static bool rows_have_every_stat(const SpStudy *study)
{
    for (guint item = 0; item < sp_stats_request_item_count(study->stats); item++) {
        if (g_str_equal(sp_stats_request_item_text(study->stats, item), SP_EVERY_STAT))
            return study->reads_stats && !study->stats->weighted;
    }
    return false;
}

void sp_study_read_time_stats(SpStudy *study, SpTimeReader *reader, GHashTable *wanted)
{
    for (SpSide which = 0; which < SP_SIDES; which++) {
        const SpStudySide *side = &study->sides[which];
        if (!side->jobs)
            continue;
        g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
        g_autoptr(GPtrArray) unread = g_ptr_array_new();
        Rereading reading = {study, reader, records};
        for (guint i = 0; i < side->runs->rows->len; i++) {
            const SpRow *row = sp_results_row(side->runs, i);
            if (row->record->time_stats || (wanted && !g_hash_table_contains(wanted, row->job)))
                continue;
            if (side->saved) {
                if (!side->saved->terms.stats)
                    take_from_row(&reading, side->saved->stored,
                                  sp_baseline_row(side->saved, row->job));
            } else if (rows_have_every_stat(study)) {
                take_from_row(&reading, side->runs, row);
            } else if (has_stats_file(row->job)) {
                g_hash_table_insert(records, (SpJob *)row->job, row->record);
                g_ptr_array_add(unread, (SpJob *)row->job);
            }
        }
        if (unread->len)
            read_again(&reading, side->jobs, unread);
    }
}

static double weight_of(const SpShaping *shaping, const SpRow *run)
{
    GHashTable *weights = shaping->weights.by_job;
    return weights ? *(const double *)g_hash_table_lookup(weights, run->job->name) : 1;
}

/* The mean of each stat over repeats or weighted points. One that a run lacks is 0 there. */
static GArray *mean_stats(const GPtrArray *runs, const SpShaping *shaping)
{
    if (runs->len == 1)
        return g_array_ref(((const SpRow *)runs->pdata[0])->record->time_stats);
    double total = 0;
    GArray *means = g_array_new(false, false, sizeof(SpSavedStat));
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < runs->len; i++) {
        const GArray *stats = ((const SpRow *)runs->pdata[i])->record->time_stats;
        double weight = weight_of(shaping, runs->pdata[i]);
        total += weight;
        for (guint j = 0; j < stats->len; j++) {
            const SpSavedStat *stat = &g_array_index(stats, SpSavedStat, j);
            guint place = sp_int_map_add(&places, (uintptr_t)stat->name, means->len);
            if (place == means->len)
                g_array_append_vals(means, &(SpSavedStat){stat->name, NULL, sp_value_real(0)}, 1);
            g_array_index(means, SpSavedStat, place).value.real +=
                weight * sp_value_to_double(stat->value);
        }
    }
    for (guint i = 0; i < means->len; i++)
        g_array_index(means, SpSavedStat, i).value.real /= total;
    return means;
}

static bool read_facts(SpTimeFacts *facts, const SpStudy *study, SpTimeReader *reader,
                       const SpRow *run, const GArray *stats)
{
    const GArray *settings = run->record->settings;
    SpConfig config = {.count = settings ? settings->len : 0};
    g_autofree SpParameter *parameters = config.parameters = g_new(SpParameter, config.count + 1);
    for (size_t i = 0; i < config.count; i++) {
        SpSetting setting = g_array_index(settings, SpSetting, i);
        parameters[i] = (SpParameter){setting.name, setting.value};
    }
    SpLazyConfig lazy = {.config = &config};
    SpEvaluation evaluation =
        sp_stats_request_evaluation(study->stats, NULL, run->job, &lazy, NULL);
    return sp_time_facts_read(facts, reader, (const SpSavedStat *)stats->data, stats->len,
                              &evaluation.scope);
}

static SpSample sample_of_times(const GPtrArray *runs, const SpTimeReader *reader)
{
    g_autofree SpValue *ticks = g_new(SpValue, runs->len);
    for (guint i = 0; i < runs->len; i++) {
        const GArray *stats = ((const SpRow *)runs->pdata[i])->record->time_stats;
        ticks[i] = sp_time_reader_ticks(reader, (const SpSavedStat *)stats->data, stats->len);
    }
    return sp_sample_of(ticks, runs->len);
}

SpTimeAccount *sp_study_account_for(const SpStudy *study, SpTimeReader *reader, const SpPair *pair,
                                    const GArray *settings)
{
    if (study->sides[SP_NEW].shaping.has_groups) /* unlike programs have no one account */
        return NULL;
    SpTimeFacts facts[SP_SIDES] = {{0}};
    SpSample times[SP_SIDES];
    bool has_facts = true;
    for (SpSide side = 0; has_facts && side < SP_SIDES; side++) {
        const SpShaping *shaping = &study->sides[study->sides[side].jobs ? side : SP_NEW].shaping;
        g_autoptr(GPtrArray) runs = g_ptr_array_new();
        for (guint i = 0; i < pair->runs[side]->len; i++) {
            if (sp_pair_run(pair, side, i)->record->time_stats)
                g_ptr_array_add(runs, pair->runs[side]->pdata[i]);
        }
        has_facts = runs->len && (!shaping->weights.by_job || runs->len == pair->runs[side]->len);
        if (!has_facts)
            break;
        g_autoptr(GArray) stats = mean_stats(runs, shaping);
        has_facts = read_facts(&facts[side], study, reader, runs->pdata[0], stats);
        times[side] = sample_of_times(runs, reader);
    }

    SpTimeAccount *account = has_facts ? sp_time_account_new(reader, facts, settings) : NULL;
    if (account && pair->results->has_samples) {
        double alpha = study->comparison->alpha;
        account->may_be_noise = sp_welch_test(times[SP_BASE], times[SP_NEW], alpha).p > alpha;
    }
    sp_time_facts_clear(&facts[SP_BASE]);
    sp_time_facts_clear(&facts[SP_NEW]);
    return account;
}

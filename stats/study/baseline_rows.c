/* Makes a saved baseline stand in for its runs: as jobs to choose among, and as a source of rows.
 */
#include "jobs/filter.h"
#include "jobs/pattern.h"
#include "stats/measure/stat_glob.h"
#include "stats/study/baseline.h"
#include "stats/study/cost_operands.h"
#include "stats/sweep/run_rows.h"

static const char *setting_of(const SpRunRecord *record, const char *name)
{
    for (guint i = 0; record->settings && i < record->settings->len; i++) {
        SpSetting setting = g_array_index(record->settings, SpSetting, i);
        if (g_str_equal(setting.name, name))
            return setting.value;
    }
    return "";
}

static bool add_config_axis(const SpBaseline *baseline, SpJobSet *jobs, const char *name,
                            const char *key, GError **error)
{
    guint axis;
    if (!sp_job_set_add_axis(jobs, name, &axis, error))
        return false;
    g_free(sp_job_set_axis(jobs, axis)->config_key);
    sp_job_set_axis(jobs, axis)->config_key = g_strdup(key);
    for (guint i = 0; i < jobs->jobs->len; i++) {
        SpJob *job = sp_job_set_job(jobs, i);
        sp_job_set_value(job, axis,
                         (SpAxisValue){.text = g_strdup(setting_of(
                                           sp_baseline_row(baseline, job)->record, key))});
    }
    return true;
}

static bool copy_axes(const SpBaseline *baseline, SpJobSet *jobs, const SpJobSet *model,
                      GError **error)
{
    for (guint i = 0; i < model->axes->len; i++) {
        const SpAxis *axis = sp_job_set_axis(model, i);
        guint same;
        if (axis->config_key &&
            !add_config_axis(baseline, jobs, axis->name, axis->config_key, error))
            return false;
        if (sp_job_set_find_axis(jobs, axis->name, &same, NULL))
            sp_job_set_axis(jobs, same)->repeat = axis->repeat;
    }
    return true;
}

static bool take_axes(const SpBaseline *baseline, SpJobSet *jobs, const SpJobQuery *query,
                      GError **error)
{
    for (char **text = query->config; text && *text; text++) {
        g_auto(GStrv) sides = g_strsplit(*text, "=", 2);
        if (g_strv_length(sides) != 2)
            return sp_fail(error, "--config takes AXIS=KEY, not '%s'", *text);
        if (!add_config_axis(baseline, jobs, sides[0], sides[1], error))
            return false;
    }
    for (char **name = query->repeat; name && *name; name++) {
        guint axis;
        if (!sp_job_set_find_axis(jobs, *name, &axis, error))
            return false;
        sp_job_set_axis(jobs, axis)->repeat = true;
    }
    return true;
}

bool sp_baseline_select(const SpBaseline *baseline, SpJobSet *jobs, const SpJobQuery *query,
                        const SpJobSet *model, GError **error)
{
    g_auto(SpNotes) notes = {0};
    const SpYamlNode *setting = model ? sp_job_set_setting(model, "pattern") : NULL;
    const char *pattern = query->pattern ? query->pattern : setting ? setting->text : NULL;
    bool done =
        sp_filter_by_name(jobs, query->include, true, &notes, error) &&
        sp_filter_by_name(jobs, query->exclude, false, &notes, error) &&
        (!pattern || sp_apply_pattern(jobs, pattern, &notes, error)) &&
        (model ? copy_axes(baseline, jobs, model, error) : take_axes(baseline, jobs, query, error));
    if (model)
        sp_job_set_borrow_attributes(jobs, model);
    for (char **text = query->where; done && text && *text; text++)
        done = sp_filter_where(jobs, *text, &notes, error);
    sp_notes_print(&notes, NULL);

    /* Each job is of the system that its namesake is, or else that all are. */
    g_autoptr(GHashTable) systems = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; model && i < model->jobs->len; i++)
        g_hash_table_insert(systems, sp_job_set_job(model, i)->name, sp_job_set_job(model, i));
    for (guint i = 0; i < jobs->jobs->len; i++) {
        SpJob *job = sp_job_set_job(jobs, i);
        const SpJob *namesake = g_hash_table_lookup(systems, job->name);
        if (model)
            job->system = (namesake ? namesake : sp_job_set_job(model, 0))->system;
        else
            job->system = g_strcmp0(query->system, "all") == 0 ? NULL : query->system;
    }
    return done &&
           (jobs->jobs->len || sp_fail(error, "include and exclude leave none of its jobs"));
}

static bool is_usable(const SpBaseline *baseline, SpFamily family)
{
    if (family == SP_FAMILY_STAT)
        return baseline->terms.stats != NULL; /* or else they are operands */
    bool is_by_rules = family != SP_FAMILY_SYMBOL && family != SP_FAMILY_TOTAL;
    return !baseline->has_other_options && !(is_by_rules && baseline->has_other_rules);
}

/* Of a trace that 1.0.0 read. A sum of CPUs has no name of its own, and so goes by them all. */
static SpAttribution first_attribution(const SpRunRecord *record)
{
    bool is_merged = g_strcmp0(record->cpus[0], SP_MERGED_CPU) == 0;
    for (guint i = 0; record->settings && i < record->settings->len; i++) {
        SpSetting setting = g_array_index(record->settings, SpSetting, i);
        if (!g_str_has_suffix(setting.name, ".type") ||
            !(g_str_has_suffix(setting.value, "O3CPU") ||
              g_str_has_suffix(setting.value, "MinorCPU")))
            continue;
        g_autofree char *cpu = g_strndup(setting.name, strlen(setting.name) - strlen(".type"));
        if (is_merged || g_strv_contains((const char *const *)record->cpus, cpu))
            return SP_MISPLACED;
    }
    return record->settings ? SP_AS_EVER : SP_PERHAPS_MISPLACED;
}

/* A stored formula counts as the request's item of that name. */
static guint item_named(const SpStatsRequest *request, const char *name)
{
    for (guint item = 0; request && item < sp_stats_request_item_count(request); item++) {
        if (g_str_equal(sp_stats_request_item_name(request, item), name) ||
            sp_stat_glob_matches(sp_stats_request_item_name(request, item), name))
            return item;
    }
    return SP_NO_ITEM;
}

/* What saved stats are evaluated with. */
typedef struct {
    const SpBaseline *baseline;
    const SpJobSet *jobs;
    const SpStatsRequest *request;
    const SpPeers *peers;
} Evaluator;

static bool evaluate_stats(const Evaluator *evaluator, const SpJob *job, SpStatRow *evaluated,
                           SpNotes *notes, GError **error)
{
    const SpResults *table = evaluator->baseline->stored;
    const SpRow *stored = sp_baseline_row(evaluator->baseline, job);
    g_autoptr(GArray) stats = g_array_sized_new(false, false, sizeof(SpSavedStat), stored->n_cells);
    for (guint i = 0; i < stored->n_cells; i++) {
        const SpMeasure *measure = sp_results_measure(table, stored->columns[i]);
        if (measure->family == SP_FAMILY_STAT)
            g_array_append_vals(stats,
                                &(SpSavedStat){measure->name, measure->unit, stored->values[i]}, 1);
    }
    sp_list_cost_operands(stats, evaluator->request, table, stored);

    const GArray *settings = stored->record->settings;
    SpConfig config = {.count = settings ? settings->len : 0};
    g_autofree SpParameter *parameters = config.parameters = g_new(SpParameter, config.count);
    for (guint i = 0; i < config.count; i++)
        parameters[i] = (SpParameter){g_array_index(settings, SpSetting, i).name,
                                      g_array_index(settings, SpSetting, i).value};
    SpSavedRun run = {
        .jobs = evaluator->jobs,
        .job = job,
        .stats = (const SpSavedStat *)(void *)stats->data,
        .count = stats->len,
        .config = settings ? &config : NULL,
        .peers = evaluator->peers,
    };
    return sp_stats_request_evaluate_saved(evaluator->request, &run, evaluated, notes, error);
}

/* The operands of the jobs that at() names. */
static SpPeers *evaluate_peers(Evaluator evaluator, GError **error)
{
    SpStatsRequest request = *evaluator.request;
    request.keeps_operands = true;
    evaluator.request = &request;
    g_autoptr(SpPeers) peers = sp_peers_new(request.query->terms, evaluator.jobs, error);
    if (!peers) {
        g_prefix_error(error, "in the baseline, which --where may have narrowed too far: ");
        return NULL;
    }
    const GPtrArray *wanted = sp_peers_wanted(peers);
    g_auto(SpNotes) unsaid = {0};
    for (guint i = 0; i < wanted->len; i++) {
        const SpJob *job = wanted->pdata[i];
        if (!sp_row_is_sound(sp_baseline_row(evaluator.baseline, job), SP_FROM_STATS))
            continue;
        SpStatRow row;
        if (!evaluate_stats(&evaluator, job, &row, &unsaid, error))
            return NULL;
        sp_peers_add(peers, job, 0, g_steal_pointer(&row.operands));
        sp_stat_row_clear(&row);
    }
    return g_steal_pointer(&peers);
}

static bool fill_stats(const Evaluator *evaluator, SpRowFiller *filler, SpRow *row, SpNotes *notes,
                       GError **error)
{
    SpStatRow evaluated;
    if (!evaluate_stats(evaluator, row->job, &evaluated, notes, error))
        return false;
    sp_fill_stats(filler, row, &evaluated);
    sp_stat_row_clear(&evaluated);
    return true;
}

bool sp_baseline_add_rows(const SpBaseline *baseline, SpResults *runs,
                          const SpStatsRequest *request, GError **error)
{
    guint width = sp_results_width(baseline->stored);
    g_autofree guint *places = g_new(guint, width + 1);
    for (guint column = 0; column < width; column++) {
        SpMeasure measure = *sp_results_measure(baseline->stored, column);
        bool is_used = is_usable(baseline, measure.family);
        measure.item = is_used && measure.family == SP_FAMILY_STAT
                           ? item_named(request, measure.name)
                           : SP_NO_ITEM;
        places[column] = is_used ? sp_measures_add(runs->measures, measure) : SP_NO_INDEX;
    }

    Evaluator evaluator = {baseline, runs->jobs, request, NULL};
    bool uses_peers =
        request && !baseline->terms.stats && sp_terms_use_peers(request->query->terms);
    g_autoptr(SpPeers) peers = uses_peers ? evaluate_peers(evaluator, error) : NULL;
    if (uses_peers && !peers)
        return false;
    evaluator.peers = peers;

    g_auto(SpNotes) notes = {0};
    g_auto(SpRowFiller) filler = sp_row_filler(runs, NULL);
    for (guint i = 0; i < runs->jobs->jobs->len; i++) {
        const SpRow *stored = sp_baseline_row(baseline, sp_job_set_job(runs->jobs, i));
        SpRow *row = sp_results_add_like(runs, stored);
        for (guint j = 0; j < stored->n_cells; j++) {
            if (places[stored->columns[j]] != SP_NO_INDEX)
                sp_new_cells_add(filler.cells, places[stored->columns[j]], stored->values[j],
                                 SP_ABSENT);
        }
        sp_row_take_cells(row, filler.cells);
        row->record->has_claims &= !baseline->has_other_rules;
        if (row->record->attribution == SP_PERHAPS_MISPLACED ||
            (row->record->attribution == SP_BY_CPU_MODEL && baseline->is_first_edition))
            row->record->attribution = first_attribution(row->record);
        if (baseline->has_other_options)
            row->faults[SP_FROM_PROFILES] = (SpFault){"has no profile that was read in this way",
                                                      row->job, SP_RUN_MISSING, .is_unread = true};
        bool has_operands =
            request && !baseline->terms.stats && sp_row_is_sound(row, SP_FROM_STATS);
        if (has_operands && !fill_stats(&evaluator, &filler, row, &notes, error))
            return false;
        sp_results_settle(runs, row);
    }
    sp_notes_print(&notes, NULL);
    return true;
}

void sp_baseline_mark_outdated(const SpBaseline *baseline, const SpStatQuery *query,
                               SpMeasures *measures)
{
    if (!baseline->is_first_edition || !baseline->terms.stats)
        return;
    g_autofree bool *redefined = sp_stat_query_find_redefined(query);
    for (guint column = 0; column < measures->list->len; column++) {
        SpMeasure *measure = sp_measure_at(measures, column);
        if (measure->family == SP_FAMILY_STAT && measure->item != SP_NO_ITEM)
            measure->is_outdated = redefined[sp_stat_query_item(query, measure->item)->term];
    }
}

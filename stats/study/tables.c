#include "stats/study/tables.h"

#include "stats/compare/check_scope.h"
#include "stats/measure/cost_steps.h"
#include "stats/measure/effects.h"
#include "stats/measure/pareto.h"
#include "stats/measure/partition.h"
#include "stats/measure/pivot.h"
#include "stats/measure/stat_order.h"

static SpResults *shape(const SpStudy *study, SpResults *runs, SpRows rows, bool with_shares,
                        SpNotes *notes, GError **error)
{
    SpShaping shaping = study->sides[SP_NEW].shaping;
    if (rows == SP_EACH_RUN || (rows == SP_WEIGHED && !shaping.weights.by_job))
        shaping = (SpShaping){0};
    if (rows != SP_SHAPED) {
        shaping.normalize.text = NULL;
        shaping.has_groups = false;
    }
    shaping.with_shares = with_shares;
    return sp_shape(runs, &shaping, notes, error);
}

/* A status is about the sources of the columns that are shown. */
static SpResults *runs_needing(const SpStudy *study, bool stats, bool profiles)
{
    SpResults *runs = study->sides[SP_NEW].runs;
    if (runs->needs[SP_FROM_STATS] == stats && runs->needs[SP_FROM_PROFILES] == profiles)
        return sp_results_ref(runs);
    runs = sp_results_copy(runs);
    runs->needs[SP_FROM_STATS] = stats;
    runs->needs[SP_FROM_PROFILES] = profiles;
    for (guint i = 0; i < runs->rows->len; i++)
        sp_results_settle(runs, sp_results_row(runs, i));
    return runs;
}

/* Whether any row has a value, for each column. The caller frees the array. */
static bool *find_filled(const SpResults *results)
{
    bool *filled = g_new0(bool, sp_results_width(results) + 1);
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        for (guint j = 0; j < row->n_cells; j++)
            filled[row->columns[j]] |= !sp_value_is_absent(row->values[j]);
    }
    return filled;
}

static int compare_items(const void *a, const void *b, void *results)
{
    guint x = sp_results_measure(results, *(const guint *)a)->item;
    guint y = sp_results_measure(results, *(const guint *)b)->item;
    return (x > y) - (x < y);
}

/* The first `count` of `columns` are those of one glob. */
static void order_glob(const SpResults *runs, guint *columns, guint count)
{
    g_autoptr(GPtrArray) names = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(names, (char *)sp_results_measure(runs, columns[i])->name);
    sp_stat_names_sort(names);
    for (guint i = 0; i < count; i++)
        columns[i] = sp_measures_add(runs->measures, (SpMeasure){.subject = names->pdata[i]});
}

/* In the order of the request. */
static GArray *list_stats(const SpStudy *study, const SpResults *runs, SpNotes *notes)
{
    g_autofree bool *filled = find_filled(runs);
    GArray *columns = g_array_new(false, false, sizeof(guint));
    for (guint column = 0; column < sp_results_width(runs); column++) {
        const SpMeasure *measure = sp_results_measure(runs, column);
        if (measure->family != SP_FAMILY_STAT || measure->item == SP_NO_ITEM ||
            (!filled[column] && study->stats->has_default_columns))
            continue;
        g_array_append_val(columns, column);
        if (!filled[column])
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "%s is empty, as no run has all that it needs in the chosen dump",
                         measure->name);
    }
    g_array_sort_with_data(columns, compare_items, (void *)runs);
    guint *all = (guint *)(void *)columns->data;
    for (guint first = 0, end = 0; first < columns->len; first = end) {
        while (end < columns->len && compare_items(&all[first], &all[end], (void *)runs) == 0)
            end++;
        order_glob(runs, &all[first], end - first);
    }
    return columns;
}

static bool add_costs(GArray *columns, const SpStudy *study, const SpResults *shaped,
                      const SpCheck *check, GError **error)
{
    g_autofree bool *filled = find_filled(shaped);
    guint before = columns->len;
    bool has_any = false;
    for (guint column = 0; column < sp_results_width(shaped); column++) {
        const SpMeasure *measure = sp_results_measure(shaped, column);
        has_any |= filled[column] && measure->family == check->family;
        if (filled[column] && measure->is_share == study->flags.compare.share &&
            sp_check_covers_measure(check, measure))
            g_array_append_val(columns, column);
    }
    if (!has_any && study->purpose == SP_STUDY_TABLE)
        return sp_fail(error, "no run has a profile that can be read, for '%s%s'",
                       sp_family_prefix(check->family), check->pattern ? check->pattern : "*");
    return columns->len > before || !check->pattern || !has_any ||
           sp_check_fail_unmatched(check, shaped->measures, error);
}

SpResults *sp_study_table(const SpStudy *study, SpRows rows, SpNotes *notes, GError **error)
{
    /* A report has sections of its own for all categories and all symbols. */
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (guint i = 0; i < study->columns->len; i++) {
        if (((const SpCheck *)study->columns->pdata[i])->pattern ||
            study->purpose == SP_STUDY_TABLE)
            g_ptr_array_add(named, study->columns->pdata[i]);
    }
    g_autoptr(SpResults) results =
        runs_needing(study, study->reads_stats, sp_checks_have_costs(named));
    g_autoptr(GArray) stats = list_stats(study, results, notes);
    if (sp_checks_have_costs(named))
        sp_match_costs(&results, 1, false);
    if (!sp_results_advance(&results,
                            shape(study, results, rows, study->flags.compare.share, notes, error)))
        return NULL;

    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    guint n_taken = 0;
    for (guint i = 0; i < named->len; i++) {
        const SpCheck *check = named->pdata[i];
        if (check->family != SP_FAMILY_STAT && !add_costs(columns, study, results, check, error))
            return NULL;
        while (check->family == SP_FAMILY_STAT && n_taken < stats->len &&
               sp_results_measure(results, g_array_index(stats, guint, n_taken))->item <=
                   check->item)
            g_array_append_vals(columns, &g_array_index(stats, guint, n_taken++), 1);
    }
    for (; n_taken < stats->len; n_taken++)
        g_array_append_val(columns, g_array_index(stats, guint, n_taken));
    return sp_results_select(results, columns);
}

static void add_categories(GArray *columns, SpMeasures *measures, const SpProfileRequest *request,
                           SpMeasure measure)
{
    for (SpCategoryId id = 0; id < sp_rules_count(request->rules); id++) {
        measure.subject = sp_rules_category(request->rules, id);
        if (!request->filter.no_idle || !g_str_equal(measure.subject, SP_IDLE_CATEGORY))
            g_array_append_vals(columns, &(guint){sp_measures_add(measures, measure)}, 1);
    }
}

static SpResults *select_breakdown(SpResults *results, const SpProfileRequest *request,
                                   char *const *more_metrics)
{
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(guint));
    SpMeasures *measures = results->measures;
    add_categories(columns, measures, request, (SpMeasure){.family = SP_FAMILY_CATEGORY});
    add_categories(columns, measures, request, (SpMeasure){SP_FAMILY_CATEGORY, .is_share = true});
    g_array_append_vals(columns, &(guint){sp_measures_total(measures)}, 1);
    for (guint i = 0; more_metrics && more_metrics[i]; i++)
        add_categories(columns, measures, request,
                       (SpMeasure){SP_FAMILY_CATEGORY, .metric = i + 1});
    return sp_results_select(results, columns);
}

SpResults *sp_select_breakdown(SpResults *results, const SpProfileRequest *request)
{
    return select_breakdown(results, request, NULL);
}

SpResults *sp_study_breakdown(const SpStudy *study, SpRows rows, SpNotes *notes, GError **error)
{
    g_autoptr(SpResults) runs = runs_needing(study, false, true);
    g_autoptr(SpResults) shaped = shape(study, runs, rows, true, notes, error);
    bool has_all_metrics = study->purpose == SP_STUDY_PROFILES;
    return shaped ? select_breakdown(shaped, &study->profiles,
                                     has_all_metrics ? study->profiles.more_metrics : NULL)
                  : NULL;
}

SpResults *sp_study_front(const SpStudy *study, SpResults *results, GError **error)
{
    return study->goals ? sp_mark_pareto_front(results, study->goals, error)
                        : sp_results_ref(results);
}

GArray *sp_study_effects(SpStudy *study, SpResults **results, SpNotes *notes, GError **error)
{
    SpShaping *shaping = &study->sides[SP_NEW].shaping;
    SpAxes repeats = shaping->repeats & ~shaping->named;
    if (!shaping->has_groups && !shaping->weights.by_job)
        shaping->repeats = 0;
    *results = sp_study_table(study, SP_SHAPED, notes, error);
    if (!*results)
        return NULL;
    SpAxes axes = (*results)->axes & (SP_JOB_SET_AXES | SP_INNER_AXES) & ~repeats;
    if (sp_count_parts((*results)->rows, axes) < 2) {
        sp_fail(error, "--effects needs an axis with several values; name the axes with --pattern, "
                       "--config or a job file");
        return NULL;
    }
    return sp_find_effects(*results, axes, error);
}

SpResults *sp_study_pivot(const SpStudy *study, SpResults *results, GError **error)
{
    const SpShaping *shaping = &study->sides[SP_NEW].shaping;
    return shaping->has_pivot ? sp_pivot(results, shaping->pivot, error) : sp_results_ref(results);
}

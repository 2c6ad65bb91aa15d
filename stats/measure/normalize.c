#include "stats/measure/normalize.h"

#include <math.h>

#include "jobs/filter.h"
#include "stats/measure/formula.h"
#include "stats/measure/likeness.h"
#include "util/text.h"

static SpAxes axes_to_match(const SpResults *results, const SpBaselineRule *rule)
{
    SpAxes axes =
        rule->has_match || rule->axis == SP_AXIS_JOB ? rule->match : sp_results_name_axes(results);
    if (SP_AXIS_BIT(rule->axis) & SP_INNER_AXES)
        axes |= SP_AXIS_BIT(SP_AXIS_JOB);
    return (axes | SP_INNER_AXES) & ~SP_AXIS_BIT(rule->axis);
}

static void fail_for_no_baseline(const SpResults *results, const SpBaselineRule *rule,
                                 GError **error)
{
    g_autoptr(GPtrArray) parts = sp_partition(results->rows, SP_AXIS_BIT(rule->axis));
    g_autofree const char **values = g_new0(const char *, parts->len + 1);
    for (guint i = 0; i < parts->len; i++)
        values[i] = sp_row_axis(((const GPtrArray *)parts->pdata[i])->pdata[0], rule->axis);
    g_autofree char *advice = sp_suggest(rule->value, values);
    sp_fail(error, "%s: no job has %s; %s", rule->flag, rule->text, advice);
}

GPtrArray *sp_find_baselines(const SpResults *results, const SpBaselineRule *rule, GError **error)
{
    if (!sp_results_check_axis(results, rule->axis, error))
        return NULL;
    SpAxes match = axes_to_match(results, rule);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < results->rows->len; i++) {
        SpRow *row = sp_results_row(results, i);
        if (!sp_row_is_baseline(row, rule))
            continue;
        g_autofree char *key = sp_row_key(row, match);
        const SpRow *rival = g_hash_table_lookup(by_key, key);
        if (rival) {
            sp_fail(error,
                    "%s: both '%s' and '%s' could be the baseline; tell them apart with --match or "
                    "another axis, average them with --repeat, or leave one out with --where",
                    rule->flag, rival->name, row->name);
            return NULL;
        }
        g_hash_table_insert(by_key, g_steal_pointer(&key), row);
    }
    if (g_hash_table_size(by_key) == 0) {
        fail_for_no_baseline(results, rule, error);
        return NULL;
    }

    GPtrArray *baselines = g_ptr_array_sized_new(results->rows->len);
    for (guint i = 0; i < results->rows->len; i++) {
        g_autofree char *key = sp_row_key(sp_results_row(results, i), match);
        g_ptr_array_add(baselines, g_hash_table_lookup(by_key, key));
    }
    return baselines;
}

/* Whether a filter removed the job that is named as `baseline` is, but with the value of `other`.
 */
static bool was_left_out(const SpJobSet *jobs, guint axis, const SpJob *baseline,
                         const SpJob *other)
{
    const SpAxisValue *own = &baseline->values[axis];
    const SpAxisValue *wanted = &other->values[axis];
    g_autofree char *name =
        g_strdup_printf("%.*s%.*s%s", (int)own->name_start, baseline->name,
                        (int)(wanted->name_end - wanted->name_start),
                        other->name + wanted->name_start, baseline->name + own->name_end);
    return sp_filters_leave_out(jobs, name);
}

bool sp_partners_were_left_out(const SpResults *results, const SpBaselineRule *rule,
                               const SpRow *baseline)
{
    if (rule->axis >= SP_MAX_AXES)
        return false;
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        if (!sp_row_is_baseline(row, rule) &&
            !was_left_out(results->jobs, rule->axis, baseline->job, row->job))
            return false;
    }
    return true;
}

SpHole sp_find_hole(const SpResults *results, const SpBaselineRule *rule, SpAxes ignored)
{
    SpAxes match = axes_to_match(results, rule) & ~ignored;
    g_autoptr(GPtrArray) values = sp_partition(results->rows, SP_AXIS_BIT(rule->axis));
    g_autoptr(GPtrArray) families = sp_partition(results->rows, match);
    for (guint i = 0; i < families->len; i++) {
        const GPtrArray *family = families->pdata[i];
        const SpRow *baseline = NULL;
        g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint j = 0; j < family->len; j++) {
            baseline = sp_row_is_baseline(family->pdata[j], rule) ? family->pdata[j] : baseline;
            g_hash_table_add(present, (char *)sp_row_axis(family->pdata[j], rule->axis));
        }
        for (guint j = 0; baseline && j < values->len; j++) {
            const SpRow *example = ((const GPtrArray *)values->pdata[j])->pdata[0];
            if (!g_hash_table_contains(present, sp_row_axis(example, rule->axis)) &&
                !was_left_out(results->jobs, rule->axis, baseline->job, example->job))
                return (SpHole){baseline, sp_row_axis(example, rule->axis), values->len};
        }
    }
    return (SpHole){0};
}

static SpValue ratio_of(SpValue value, SpValue base)
{
    return sp_term_apply(SP_TERM_DIVIDE, value, base);
}

/* A share is scaled by the baseline's total, so that stacks keep their heights. */
static SpValue share_divisor(const SpResults *results, const SpRow *const rows[2], guint metric)
{
    guint total = sp_measures_total_in(results->measures, metric);
    return ratio_of(sp_row_value(rows[1], total), sp_row_value(rows[0], total));
}

static void divide(const SpResults *results, const SpRow *const rows[2], SpSource source,
                   GArray *cells, SpNotes *notes)
{
    g_auto(SpColumnWalk) walk = sp_column_walk(results, rows, 2, source);
    while (sp_column_walk_next(&walk)) {
        SpValue base = walk.measure->is_share ? share_divisor(results, rows, walk.measure->metric)
                                              : walk.values[1];
        double size = fabs(sp_value_to_double(base));
        SpValue sd = sp_value_is_absent(base)
                         ? SP_ABSENT
                         : ratio_of(sp_row_sd(rows[0], walk.column), sp_value_real(size));
        sp_new_cells_add(cells, walk.column, ratio_of(walk.values[0], base), sd);
        if (size == 0 && source == SP_FROM_STATS)
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "%s is 0 in the baseline '%s', so the ratios to it are not finite",
                         walk.measure->name, rows[1]->name);
    }
}

/* Why a sound row has no ratio in `source`; NULL if it has one. */
static const char *lack_of_ratio(const SpResults *ratios, const SpRow *row, const SpRow *baseline,
                                 SpSource source)
{
    if (!baseline)
        return sp_measures_printf(
            ratios->measures,
            "has no ratio: no job with %s matches it; --match names the axes that must agree",
            ratios->baseline);
    if (!sp_row_is_sound(baseline, source))
        return sp_measures_printf(ratios->measures, "has no ratio: its baseline '%s' is %s",
                                  baseline->name,
                                  sp_run_status_name(baseline->faults[source].status));
    if ((source == SP_FROM_STATS && !ratios->formulas_use_costs) ||
        !sp_row_is_sound(row, SP_FROM_PROFILES) || !sp_row_is_sound(baseline, SP_FROM_PROFILES))
        return NULL;
    if (!sp_metrics_are_alike(&row->record->metric, &baseline->record->metric))
        return sp_measures_printf(
            ratios->measures,
            "has no ratio: its profile measures %s, and that of its baseline '%s' %s",
            row->record->metric.name, baseline->name, baseline->record->metric.name);
    const char *unlike = sp_why_made_unlike(ratios->measures, baseline, row);
    return unlike ? sp_measures_printf(ratios->measures, "has no ratio to '%s': %s", baseline->name,
                                       unlike)
                  : NULL;
}

static void add_ratios(SpResults *ratios, const SpRow *row, const SpRow *baseline, SpNotes *notes)
{
    SpRow *ratio = sp_results_add_like(ratios, row);
    g_autoptr(GArray) cells = sp_new_cells();
    for (SpSource source = 0; source < SP_SOURCES; source++) {
        if (!sp_row_is_sound(row, source))
            continue;
        const char *lack = lack_of_ratio(ratios, row, baseline, source);
        if (lack) {
            ratio->faults[source] = (SpFault){.text = lack, .status = SP_RUN_MISSING};
            if (ratios->needs[source])
                sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0, "'%s' %s", row->name, lack);
            continue;
        }
        divide(ratios, (const SpRow *[]){row, baseline}, source, cells, notes);
        if (!ratio->doubts[source].text)
            ratio->doubts[source] = baseline->doubts[source];
        const char *unlike = source == SP_FROM_PROFILES
                                 ? sp_why_attributed_unlike(ratios->measures, baseline, row)
                                 : NULL;
        if (unlike)
            ratio->doubts[source] = (SpFault){
                .text = sp_measures_printf(ratios->measures, "has a ratio in which %s", unlike)};
    }
    sp_row_take_cells(ratio, cells);
    sp_results_settle(ratios, ratio);
}

SpResults *sp_normalize(SpResults *results, const SpBaselineRule *rule, SpNotes *notes,
                        GError **error)
{
    g_autoptr(GPtrArray) baselines = sp_find_baselines(results, rule, error);
    if (!baselines)
        return NULL;
    SpResults *ratios = sp_results_derive(results, NULL);
    ratios->baseline = rule->text;
    ratios->has_samples = false;
    for (guint i = 0; i < results->rows->len; i++)
        add_ratios(ratios, sp_results_row(results, i), baselines->pdata[i], notes);
    return ratios;
}

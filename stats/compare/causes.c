#include "stats/compare/causes.h"

#include "stats/compare/pair_values.h"
#include "stats/compare/settings.h"

#define MOST_EXPLAINED_CATEGORIES 3

/* Only those with this `detail`, unless it is NULL. */
static GArray *find_moved_costs(const SpPairValues *values, SpFamily family, const char *detail,
                                bool share)
{
    GArray *changes = g_array_new(false, false, sizeof(SpChange));
    for (guint i = 0; !values->evidence.problem && i < values->n_slots; i++) {
        const SpSlot *slot = &values->slots[i];
        const SpMeasure *measure = sp_measure_at(values->comparison->measures, slot->column);
        if (measure->family != family || measure->is_share != share || measure->metric ||
            (detail && !g_str_equal(measure->detail, detail)))
            continue;
        SpChange change = sp_slot_change(values, slot, 0);
        double delta = change.difference;
        change.verdict = delta > 0 ? SP_VERDICT_HIGHER : SP_VERDICT_LOWER;
        if (!change.reason && delta != 0)
            g_array_append_val(changes, change);
    }
    g_array_sort(changes, sp_change_rank);
    return changes;
}

static void clear_category(void *causes)
{
    g_array_unref(((SpCategoryCauses *)causes)->functions);
}

/* A baseline from release 1.0 doesn't say which function is in which category. */
static bool all_have_claims(const SpPair *pair)
{
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; i < pair->runs[side]->len; i++) {
            const SpRow *run = sp_pair_run(pair, side, i);
            if (sp_row_is_sound(run, SP_FROM_PROFILES) && !run->record->has_claims)
                return false;
        }
    }
    return true;
}

/* Without claims, the own costs of the functions that the rules name must do. They leave out
 * the callees, and so may not add up. */
static GArray *find_functions_of(const SpPairValues *values, const SpChange *category,
                                 const SpRules *rules)
{
    const char *name = sp_measure_at(values->comparison->measures, category->column)->subject;
    if (all_have_claims(values->pair))
        return find_moved_costs(values, SP_FAMILY_CLAIM, name, category->share);
    g_autoptr(GArray) all = find_moved_costs(values, SP_FAMILY_SYMBOL, NULL, category->share);
    GArray *functions = g_array_new(false, false, sizeof(SpChange));
    for (guint i = 0; i < all->len; i++) {
        const SpChange *function = sp_change_at(all, i);
        const SpRule *rule = sp_rules_match(
            rules, sp_measure_at(values->comparison->measures, function->column)->subject, NULL);
        if (g_str_equal(sp_rules_category(rules, rule ? rule->category : rules->fallback), name))
            g_array_append_vals(functions, function, 1);
    }
    return functions;
}

static GArray *explain_categories(const SpPairValues *values, const GArray *changes,
                                  const SpRules *rules)
{
    GArray *explained = g_array_new(false, false, sizeof(SpCategoryCauses));
    g_array_set_clear_func(explained, clear_category);
    for (guint i = 0; i < changes->len && explained->len < MOST_EXPLAINED_CATEGORIES; i++) {
        const SpChange *change = sp_change_at(changes, i);
        if (change->family != SP_FAMILY_CATEGORY ||
            sp_measure_at(values->comparison->measures, change->column)->metric ||
            (i > 0 && change->verdict != SP_VERDICT_FAIL))
            continue;
        SpCategoryCauses causes = {*change, find_functions_of(values, change, rules)};
        if (causes.functions->len && change->difference != 0)
            g_array_append_val(explained, causes);
        else
            clear_category(&causes);
    }
    return explained;
}

SpCauses *sp_find_causes(const SpComparison *comparison, const SpPair *pair, const GArray *changes,
                         const SpRules *rules, bool share)
{
    g_auto(SpPairValues) values = sp_pair_values(comparison, pair, SP_FROM_PROFILES);
    SpCauses *causes = g_new0(SpCauses, 1);
    if (!values.evidence.problem && !values.evidence.unlike_metric) {
        SpSlot total = sp_pair_values_find(&values, sp_measures_total(comparison->measures));
        causes->total = sp_slot_change(&values, &total, 0);
    }
    const SpChange *first = sp_change_at(changes, 0);
    share |= first->share || values.evidence.unlike_metric;
    causes->is_of_category = first->family == SP_FAMILY_CATEGORY;
    causes->by_category = explain_categories(&values, changes, rules);
    causes->functions = find_moved_costs(&values, SP_FAMILY_SYMBOL, NULL, share);
    causes->categories = find_moved_costs(&values, SP_FAMILY_CATEGORY, NULL, share);
    causes->settings = sp_find_changed_settings(comparison->measures, pair);
    return causes;
}

#include "stats/compare/causes.h"

#include "stats/compare/pair_values.h"
#include "util/text.h"

#define MOST_EXPLAINED_CATEGORIES 3

/* Only those with this `detail`, unless it is NULL. */
static GArray *find_moved_costs(const SpPairValues *values, SpFamily family, const char *detail,
                                bool share)
{
    GArray *changes = g_array_new(false, false, sizeof(SpChange));
    for (guint i = 0; !values->evidence.problem && i < values->slots->len; i++) {
        const SpSlot *slot = sp_pair_slot(values, i);
        const SpMeasure *measure = sp_measure_at(values->comparison->measures, slot->column);
        if (measure->family != family || measure->is_share != share ||
            (detail && !g_str_equal(measure->detail, detail)))
            continue;
        SpChange change = sp_slot_change(values, slot, 0);
        double delta = sp_value_to_double(sp_change_delta(&change));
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
    if (all_have_claims(values->pair))
        return find_moved_costs(values, SP_FAMILY_CLAIM, category->name, category->share);
    g_autoptr(GArray) all = find_moved_costs(values, SP_FAMILY_SYMBOL, NULL, category->share);
    GArray *functions = g_array_new(false, false, sizeof(SpChange));
    for (guint i = 0; i < all->len; i++) {
        const SpChange *function = sp_change_at(all, i);
        const SpRule *rule = sp_rules_match(
            rules, sp_measure_at(values->comparison->measures, function->column)->subject, NULL);
        if (g_str_equal(sp_rules_category(rules, rule ? rule->category : rules->fallback),
                        category->name))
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
        if (change->family != SP_FAMILY_CATEGORY || (i > 0 && change->verdict != SP_VERDICT_FAIL))
            continue;
        SpCategoryCauses causes = {*change, find_functions_of(values, change, rules)};
        if (causes.functions->len && sp_value_to_double(sp_change_delta(change)) != 0)
            g_array_append_val(explained, causes);
        else
            clear_category(&causes);
    }
    return explained;
}

/* The distinct values that each side's repeats give one parameter. */
typedef struct {
    const char *name;
    GPtrArray *values[SP_SIDES];
} Parameter;

static void clear_parameter(void *data)
{
    Parameter *parameter = data;
    g_ptr_array_unref(parameter->values[SP_BASE]);
    g_ptr_array_unref(parameter->values[SP_NEW]);
}

/* False if no run of that side has a config.ini. */
static bool gather_parameters(const SpPair *pair, SpSide side, GArray *parameters, SpIntMap *index)
{
    bool found = false;
    for (guint i = 0; i < pair->runs[side]->len; i++) {
        const GArray *settings = sp_pair_run(pair, side, i)->record->settings;
        found |= settings != NULL;
        for (guint j = 0; settings && j < settings->len; j++) {
            SpSetting setting = g_array_index(settings, SpSetting, j);
            guint place = sp_int_map_add(index, (uintptr_t)setting.name, parameters->len);
            if (place == parameters->len) {
                Parameter fresh = {setting.name, {g_ptr_array_new(), g_ptr_array_new()}};
                g_array_append_val(parameters, fresh);
            }
            GPtrArray *values = g_array_index(parameters, Parameter, place).values[side];
            char *value = (char *)setting.value;
            if (!g_ptr_array_find(values, value, NULL))
                g_ptr_array_add(values, value);
        }
    }
    return found;
}

static const char *join_values(SpMeasures *measures, GPtrArray *values)
{
    if (values->len < 2)
        return values->len ? values->pdata[0] : NULL;
    sp_natural_sort(values);
    g_ptr_array_add(values, NULL);
    g_autofree char *joined = g_strjoinv(" | ", (char **)values->pdata);
    return sp_measures_keep(measures, joined);
}

static int two_sided_first(const void *a, const void *b)
{
    const SpSettingChange *x = a;
    const SpSettingChange *y = b;
    return (y->value[SP_BASE] && y->value[SP_NEW]) - (x->value[SP_BASE] && x->value[SP_NEW]);
}

static GArray *find_changed_settings(SpMeasures *measures, const SpPair *pair)
{
    GArray *changes = g_array_new(false, false, sizeof(SpSettingChange));
    g_autoptr(GArray) parameters = g_array_new(false, false, sizeof(Parameter));
    g_array_set_clear_func(parameters, clear_parameter);
    g_auto(SpIntMap) index = {0};
    if (!gather_parameters(pair, SP_BASE, parameters, &index) ||
        !gather_parameters(pair, SP_NEW, parameters, &index))
        return changes;

    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        SpSettingChange change = {.name = parameter->name};
        for (SpSide side = 0; side < SP_SIDES; side++)
            change.value[side] = join_values(measures, parameter->values[side]);
        if (g_strcmp0(change.value[SP_BASE], change.value[SP_NEW]) != 0)
            g_array_append_val(changes, change);
    }
    g_array_sort(changes, two_sided_first);
    return changes;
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
    causes->settings = find_changed_settings(comparison->measures, pair);
    return causes;
}

#include "stats/compare/causes.h"

#include "stats/compare/pair_values.h"
#include "util/text.h"

/* `total` may be NULL. */
static GArray *find_moved_costs(const SpComparison *comparison, const SpPair *pair,
                                SpMeasureKind kind, bool share, SpChange *total)
{
    GArray *changes = g_array_new(false, false, sizeof(SpChange));
    g_auto(SpPairValues) values = sp_pair_values(comparison, pair, kind);
    if (values.runs.problem || !comparison->has_base)
        return changes;
    const SpMetric *metrics[2];
    bool are_unlike = sp_pair_runs_find_unlike(&values.runs, metrics);
    if (total && !are_unlike)
        *total = sp_pair_values_total(&values);

    for (guint slot = 0; slot < values.slots->len; slot++) {
        SpChange change = sp_pair_values_change(&values, slot, share || are_unlike, 0);
        double delta = sp_value_to_double(sp_change_delta(&change));
        change.verdict = delta > 0 ? SP_VERDICT_HIGHER : SP_VERDICT_LOWER;
        if (!change.reason && delta != 0)
            g_array_append_val(changes, change);
    }
    g_array_sort(changes, sp_change_rank);
    return changes;
}

/* The distinct values that each side's repeats give one parameter. */
typedef struct {
    SpTextId name;
    GPtrArray *values[SP_SIDES];
} Parameter;

static void clear_parameter(void *data)
{
    Parameter *parameter = data;
    g_ptr_array_unref(parameter->values[SP_BASE]);
    g_ptr_array_unref(parameter->values[SP_NEW]);
}

/* False if no run of that side has a config.ini. */
static bool gather_parameters(SpMeasures *measures, const SpPair *pair, SpSide side,
                              GArray *parameters, SpIntMap *index)
{
    bool found = false;
    for (guint i = 0; i < pair->jobs[side]->len; i++) {
        const GArray *settings = sp_measures_of(measures, pair->jobs[side]->pdata[i])->settings;
        found |= settings != NULL;
        for (guint j = 0; settings && j < settings->len; j++) {
            SpSetting setting = g_array_index(settings, SpSetting, j);
            guint place = sp_int_map_add(index, setting.name, parameters->len);
            if (place == parameters->len) {
                Parameter fresh = {setting.name, {g_ptr_array_new(), g_ptr_array_new()}};
                g_array_append_val(parameters, fresh);
            }
            GPtrArray *values = g_array_index(parameters, Parameter, place).values[side];
            char *value = (char *)sp_measures_text(measures, setting.value);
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
    return sp_measures_text(measures, sp_measures_intern(measures, joined));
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
    if (!gather_parameters(measures, pair, SP_BASE, parameters, &index) ||
        !gather_parameters(measures, pair, SP_NEW, parameters, &index))
        return changes;

    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        SpSettingChange change = {.name = sp_measures_text(measures, parameter->name)};
        for (SpSide side = 0; side < SP_SIDES; side++)
            change.value[side] = join_values(measures, parameter->values[side]);
        if (g_strcmp0(change.value[SP_BASE], change.value[SP_NEW]) != 0)
            g_array_append_val(changes, change);
    }
    g_array_sort(changes, two_sided_first);
    return changes;
}

void sp_find_causes(const SpComparison *comparison, SpPair *pair, bool share)
{
    SpCauses *causes = pair->causes = g_new0(SpCauses, 1);
    causes->functions =
        find_moved_costs(comparison, pair, SP_MEASURE_SYMBOL, share, &causes->total);
    causes->categories = find_moved_costs(comparison, pair, SP_MEASURE_CATEGORY, share, NULL);
    causes->settings = find_changed_settings(comparison->measures, pair);
}

#include "stats/compare/settings.h"

#include "util/text.h"

#define NEAREST_PARENTS 16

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

static bool is_two_sided(const SpSettingChange *change)
{
    return change->value[SP_BASE] && change->value[SP_NEW];
}

/* The type of an object that only one side has, such as a prefetcher, stands for all of it. */
static bool is_whole_object(const SpSettingChange *change)
{
    return !is_two_sided(change) && g_str_has_suffix(change->name, ".type");
}

bool sp_setting_tells(const SpSettingChange *change)
{
    return !change->is_echo && (is_two_sided(change) || is_whole_object(change));
}

static int rank_of(const SpSettingChange *change)
{
    if (sp_setting_tells(change))
        return 0;
    return change->is_echo ? 2 : 1;
}

static int most_telling_first(const void *a, const void *b)
{
    return rank_of(a) - rank_of(b);
}

/* `text` with a * for each number that ends a part of an object's name, as in cpu12.dcache. */
static char *star_numbers(const char *text, bool is_name)
{
    GString *starred = g_string_new(NULL);
    while (*text) {
        size_t digits = strspn(text, "0123456789");
        const char *end = starred->str + starred->len;
        bool follows_a_word = starred->len > 1 && !strchr(" .=", end[-1]) &&
                              !(g_ascii_tolower(end[-1]) == 'l' && strchr("._", end[-2]));
        bool is_index = digits && follows_a_word && (text[digits] == '.' || !is_name);
        if (is_index && (is_name || strstr(starred->str, ".")) && g_ascii_isalpha(*starred->str))
            g_string_append_c(starred, '*');
        else
            g_string_append_len(starred, text, (gssize)MAX(digits, 1));
        text += MAX(digits, 1);
    }
    return g_string_free(starred, false);
}

/* A value may name the objects of its own core, as a port's does. */
static SpSettingChange starred_change(SpMeasures *measures, const SpSettingChange *change)
{
    g_autofree char *name = star_numbers(change->name, true);
    SpSettingChange starred = {.name = sp_measures_keep(measures, name)};
    for (SpSide side = 0; side < SP_SIDES; side++) {
        g_autofree char *value =
            change->value[side] ? star_numbers(change->value[side], false) : NULL;
        starred.value[side] = value ? sp_measures_keep(measures, value) : NULL;
    }
    return starred;
}

static void collapse_cores(SpMeasures *measures, GArray *changes)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint count = 0;
    for (guint i = 0; i < changes->len; i++) {
        SpSettingChange change = g_array_index(changes, SpSettingChange, i);
        SpSettingChange starred = starred_change(measures, &change);
        char *key = g_strdup_printf("%p %p %p", (const void *)starred.name,
                                    (const void *)starred.value[SP_BASE],
                                    (const void *)starred.value[SP_NEW]);
        SpSettingChange *first = g_hash_table_lookup(places, key);
        if (first) {
            starred.n_objects = first->n_objects + 1;
            *first = starred;
        } else {
            first = &g_array_index(changes, SpSettingChange, count++);
            *first = change;
        }
        g_hash_table_insert(places, key, first);
    }
    g_array_set_size(changes, count);
}

static bool inherits(const SpSettingChange *child, const SpSettingChange *parent)
{
    const char *key = strrchr(parent->name, '.');
    return key && strncmp(child->name, parent->name, (size_t)(key + 1 - parent->name)) == 0 &&
           g_str_has_suffix(child->name, key) && child->value[SP_BASE] == parent->value[SP_BASE] &&
           child->value[SP_NEW] == parent->value[SP_NEW];
}

/* An object lists its children, and the parameter that holds one has the child's path as its value.
 */
static bool only_names_a_child(const SpSettingChange *change)
{
    return g_str_has_suffix(change->name, ".children") ||
           g_strcmp0(change->value[SP_BASE], change->name) == 0 ||
           g_strcmp0(change->value[SP_NEW], change->name) == 0;
}

static bool is_part_of(const SpSettingChange *change, const SpSettingChange *object)
{
    return strncmp(change->name, object->name, strlen(object->name) - strlen("type")) == 0;
}

/* An object's type comes first, and its children come right after it. */
static void mark_echoes(GArray *changes)
{
    const SpSettingChange *object = NULL;
    for (guint i = 0; i < changes->len; i++) {
        SpSettingChange *change = &g_array_index(changes, SpSettingChange, i);
        change->is_echo = only_names_a_child(change) || (object && is_part_of(change, object));
        if (!change->is_echo && is_whole_object(change))
            object = change;
        for (guint back = 1; back <= MIN(i, NEAREST_PARENTS); back++)
            change->is_echo |= inherits(change, change - back);
    }
}

GArray *sp_find_changed_settings(SpMeasures *measures, const SpPair *pair)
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
        SpSettingChange change = {.name = parameter->name, .n_objects = 1};
        for (SpSide side = 0; side < SP_SIDES; side++)
            change.value[side] = join_values(measures, parameter->values[side]);
        if (g_strcmp0(change.value[SP_BASE], change.value[SP_NEW]) != 0)
            g_array_append_val(changes, change);
    }
    collapse_cores(measures, changes);
    mark_echoes(changes);
    g_array_sort(changes, most_telling_first);
    return changes;
}

#include "stats/compare/checks.h"

#include <inttypes.h>
#include <math.h>

#include "jobs/job_file.h"

static const char *const limit_keys[] = {
    [SP_MAX_DROP] = "max_drop", [SP_MAX_RISE] = "max_rise", [SP_MAX_CHANGE] = "max_change",
    [SP_MIN] = "min",           [SP_MAX] = "max",
};

static const char *const scale_suffixes[] = {
    [SP_LIMIT_ABSOLUTE] = "",
    [SP_LIMIT_RELATIVE] = "%",
    [SP_LIMIT_POINTS] = "pt",
};

static const char *const measure_keys[] = {
    [SP_FAMILY_STAT] = "stat",
    [SP_FAMILY_CATEGORY] = "category",
    [SP_FAMILY_SYMBOL] = "symbol",
    [SP_FAMILY_INSTRUCTION] = "instruction",
};

static void clear_condition(void *data)
{
    SpCondition *condition = data;
    g_free(condition->name);
    g_strfreev(condition->values);
}

static void free_check(void *data)
{
    SpCheck *check = data;
    g_array_unref(check->where);
    g_free(check->pattern);
    g_free(check->formula);
    g_free(check->origin);
    g_free(check);
}

GPtrArray *sp_checks_new(void)
{
    return g_ptr_array_new_with_free_func(free_check);
}

SpCheck *sp_checks_add(GPtrArray *checks, SpFamily family, const char *text)
{
    SpCheck *check = g_new0(SpCheck, 1);
    check->family = family;
    check->where = g_array_new(false, false, sizeof(SpCondition));
    g_array_set_clear_func(check->where, clear_condition);
    g_ptr_array_add(checks, check);
    if (!text)
        return check;

    const char *equals = family == SP_FAMILY_STAT ? text + strcspn(text, "={") : "";
    equals = *equals == '=' ? equals : NULL;
    check->pattern = g_strstrip(equals ? g_strndup(text, (size_t)(equals - text)) : g_strdup(text));
    check->formula = equals ? g_strdup(text) : NULL;
    return check;
}

SpCheck *sp_checks_add_measure(GPtrArray *checks, const char *text)
{
    SpFamily family = sp_family_of(text);
    return sp_checks_add(checks, family, text + strlen(sp_family_prefix(family)));
}

bool sp_checks_have_family(const GPtrArray *checks, SpFamily family)
{
    for (guint i = 0; i < checks->len; i++) {
        if (((const SpCheck *)checks->pdata[i])->family == family)
            return true;
    }
    return false;
}

bool sp_checks_have_costs(const GPtrArray *checks)
{
    return sp_checks_have_family(checks, SP_FAMILY_CATEGORY) ||
           sp_checks_have_family(checks, SP_FAMILY_SYMBOL) ||
           sp_checks_have_family(checks, SP_FAMILY_INSTRUCTION);
}

bool sp_checks_have_points(const GPtrArray *checks)
{
    for (guint i = 0; i < checks->len; i++) {
        const SpCheck *check = checks->pdata[i];
        for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
            if (check->limits[kind].given && check->limits[kind].scale == SP_LIMIT_POINTS)
                return true;
        }
    }
    return false;
}

bool sp_check_has_limit(const SpCheck *check, SpLimitKind first, SpLimitKind last)
{
    for (SpLimitKind kind = first; kind <= last; kind++) {
        if (check->limits[kind].given)
            return true;
    }
    return false;
}

bool sp_limit_parse(SpLimitKind kind, const char *text, SpLimit *limit, GError **error)
{
    *limit = (SpLimit){.given = true};
    SpSpan number = sp_span_trim(sp_span_of(text));
    for (SpLimitScale scale = 0; scale < G_N_ELEMENTS(scale_suffixes); scale++) {
        if (sp_span_ends_with(number, scale_suffixes[scale]))
            limit->scale = scale;
    }
    number.length -= strlen(scale_suffixes[limit->scale]);
    number = sp_span_trim(number);

    int64_t integer;
    uint64_t large;
    double real;
    if (!sp_parse_double(number, &real) || !isfinite(real))
        return sp_fail(error, "'%s' is not a limit; write one like 2%%, 1.5pt or 0.01", text);
    if (real < 0 && !sp_limit_is_bound(kind))
        return sp_fail(error, "the limit '%s' is the size of a change, so it has no sign", text);
    if (sp_parse_i64(number, &integer))
        limit->amount = sp_value_integer(integer);
    else if (sp_parse_u64(number, &large))
        limit->amount = (SpValue){.kind = SP_VALUE_EXACT, .magnitude = large};
    else
        limit->amount = sp_value_real(real);
    return true;
}

char *sp_limit_describe(SpLimitKind kind, const SpLimit *limit)
{
    char buffer[SP_NUMBER_SIZE];
    return g_strdup_printf("%s %s%s", limit_keys[kind], sp_value_format(buffer, limit->amount),
                           scale_suffixes[limit->scale]);
}

static bool set_limit(SpCheck *check, SpLimitKind kind, const char *text, GError **error)
{
    SpLimit *limit = &check->limits[kind];
    if (!sp_limit_parse(kind, text, limit, error))
        return false;

    /* A bound has no base to be relative to: `max: 30%` is a share. */
    if (sp_limit_is_bound(kind) && limit->scale == SP_LIMIT_RELATIVE)
        limit->scale = SP_LIMIT_POINTS;
    if (check->family == SP_FAMILY_STAT && limit->scale == SP_LIMIT_POINTS)
        return sp_fail(error,
                       "'%s' is a share of a profile, and '%s' is a stat; give a plain number",
                       text, check->pattern);
    return true;
}

static void add_condition(SpCheck *check, const char *name, char **values)
{
    SpCondition condition = {g_strdup(name), values};
    g_array_append_val(check->where, condition);
}

static bool add_conditions_by_key(SpCheck *check, const SpYamlNode *map, GError **error)
{
    for (guint i = 0; i < map->count; i++) {
        g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(map, map->keys[i]->text, error);
        if (!nodes)
            return false;
        char **values = g_new0(char *, nodes->len + 1);
        for (guint j = 0; j < nodes->len; j++)
            values[j] = g_strdup(((const SpYamlNode *)nodes->pdata[j])->text);
        add_condition(check, map->keys[i]->text, values);
    }
    return true;
}

static bool add_conditions(SpCheck *check, const SpYamlNode *entry, GError **error)
{
    const SpYamlNode *where = sp_yaml_get(entry, "where");
    if (where && where->kind == SP_YAML_MAP)
        return add_conditions_by_key(check, where, error);

    g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(entry, "where", error);
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const SpYamlNode *node = nodes->pdata[i];
        g_auto(GStrv) sides = g_strsplit(node->text, "=", 2);
        if (g_strv_length(sides) != 2)
            return sp_yaml_fail(node, error, "'where' takes {AXIS: VALUE} or AXIS=VALUE[,VALUE]");
        add_condition(check, sides[0], g_strsplit(sides[1], ",", -1));
    }
    return nodes != NULL;
}

static bool add_limits(SpCheck *check, const SpYamlNode *entry, GError **error)
{
    bool has_limit = false;
    for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
        const char *text = NULL;
        if (!sp_yaml_get_text(entry, limit_keys[kind], &text, error))
            return false;
        if (text && !set_limit(check, kind, text, error))
            return sp_yaml_place_error(sp_yaml_get(entry, limit_keys[kind]), error);
        has_limit |= text != NULL;
    }
    return has_limit ||
           sp_yaml_fail(entry, error,
                        "this check has no limit; add max_drop, max_rise, max_change, min or max");
}

static bool add_entry(GPtrArray *checks, const SpYamlNode *entry, GError **error)
{
    static const char *const keys[] = {"stat",     "category", "symbol",     "instruction",
                                       "max_drop", "max_rise", "max_change", "min",
                                       "max",      "where",    "desc",       NULL};
    if (!sp_yaml_expect_keys(entry, keys, "a check", error))
        return false;
    SpCheck *check = NULL;
    for (SpFamily family = 0; family < SP_NAMED_FAMILIES; family++) {
        const char *text = NULL;
        if (!sp_yaml_get_text(entry, measure_keys[family], &text, error))
            return false;
        if (text && check)
            return sp_yaml_fail(entry, error, "a check has one stat, category or symbol; split it");
        if (text)
            check = sp_checks_add(checks, family, text);
    }
    if (!check)
        return sp_yaml_fail(entry, error, "this check needs a stat, a category or a symbol");
    check->origin = g_strdup_printf("%s:%" PRIu64, entry->path, entry->line);
    return add_limits(check, entry, error) && add_conditions(check, entry, error);
}

bool sp_checks_add_list(GPtrArray *checks, const SpYamlNode *list, GError **error)
{
    if (!sp_yaml_expect(list, SP_YAML_LIST, "'checks'", error))
        return false;
    for (guint i = 0; i < list->count; i++) {
        if (!add_entry(checks, list->items[i], error))
            return false;
    }
    return true;
}

/* These change what is measured, so the limits beside them would be held to other values. */
static bool refuse_settings(const SpYamlNode *top, GError **error)
{
    static const char *const keys[] = {"dump", "rules", "system"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const SpYamlNode *setting = sp_yaml_get(top, keys[i]);
        if (setting)
            return sp_yaml_fail(setting, error,
                                "--checks would ignore '%s'; give this file with --jobfile, or "
                                "move that to --%s",
                                keys[i], keys[i]);
    }
    return true;
}

bool sp_checks_add_file(GPtrArray *checks, const char *path, GError **error)
{
    g_autoptr(SpYaml) yaml = sp_yaml_load(path, error);
    if (!yaml)
        return false;
    const SpYamlNode *top = sp_yaml_root(yaml);
    const SpYamlNode *list = top->kind == SP_YAML_LIST ? top : sp_yaml_get(top, "checks");
    if (!list || (list->kind == SP_YAML_LIST && list->count == 0))
        return sp_yaml_fail(top, error, "no checks here; list them under 'checks:'");

    /* A job file will do too. A stray key may be limits that were mislaid. */
    if (list != top && (!sp_job_file_check_keys(top, error) || !refuse_settings(top, error)))
        return false;
    return sp_checks_add_list(checks, list, error);
}

bool sp_checks_add_flag(GPtrArray *checks, guint n_from_file, SpLimitKind kind, const char *text,
                        GError **error)
{
    g_autofree char *flag = g_strdelimit(g_strconcat("--", limit_keys[kind], NULL), "_", '-');
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return sp_fail(error, "%s takes MEASURE=LIMIT, as in ipc=2%%, not '%s'", flag, text);
    g_autofree char *measure = g_strndup(text, (size_t)(equals - text));
    SpCheck *check = sp_checks_add_measure(checks, measure);
    check->origin = g_strdup_printf("%s %s", flag, text);

    for (guint i = 0; i < n_from_file; i++) {
        SpCheck *earlier = checks->pdata[i];
        if (earlier->family == check->family && g_str_equal(earlier->pattern, check->pattern))
            earlier->limits[kind].given = false;
    }
    if (set_limit(check, kind, equals + 1, error))
        return true;
    g_prefix_error(error, "%s: ", flag);
    return false;
}

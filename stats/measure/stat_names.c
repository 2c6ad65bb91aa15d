#include "stats/measure/stat_names.h"

#include "stats/measure/stat_glob.h"
#include "util/embedded.h"

SpYaml *sp_stat_config_load(const char *name)
{
    g_autofree char *path = g_strconcat("configs/stats/", name, NULL);
    GError *error = NULL;
    SpYaml *yaml = sp_yaml_parse(path, sp_span_of(sp_embedded_text(path)), &error);
    g_assert_no_error(error);
    return yaml;
}

int sp_stat_config_match(const SpYamlNode *globs, const char *name)
{
    for (guint i = 0; i < globs->count; i++) {
        if (sp_stat_glob_matches(globs->items[i]->text, name))
            return (int)i;
    }
    return -1;
}

static const SpYamlNode *section(const SpYaml *names, const char *key)
{
    return sp_yaml_get(sp_yaml_root(names), key);
}

static void replace(GString *text, size_t start, size_t length, const char *fresh)
{
    g_string_erase(text, (gssize)start, (gssize)length);
    g_string_insert(text, (gssize)start, fresh);
}

static void replace_prefix(GString *stem, const SpYamlNode *rules)
{
    for (guint i = 0; i < rules->count; i++) {
        const SpYamlNode *const *parts = rules->items[i]->items;
        if (!g_str_has_prefix(stem->str, parts[0]->text))
            continue;
        size_t number_start = strlen(parts[0]->text);
        size_t number_end = number_start + strspn(stem->str + number_start, "0123456789*?");
        if (!g_str_has_prefix(stem->str + number_end, parts[1]->text))
            continue;
        replace(stem, number_end, strlen(parts[1]->text), parts[3]->text);
        replace(stem, 0, number_start, parts[2]->text);
        return;
    }
}

static void replace_ending(GString *stem, const SpYamlNode *rules)
{
    for (guint i = 0; i < rules->count; i++) {
        const char *old = rules->keys[i]->text;
        if (!sp_span_ends_with((SpSpan){stem->str, stem->len}, old))
            continue;
        size_t start = stem->len - strlen(old);
        if (start == 0 || stem->str[start - 1] == '.') {
            replace(stem, start, strlen(old), rules->items[i]->text);
            return;
        }
    }
}

static void make_camel_case(GString *stem, const SpYamlNode *commands)
{
    char *dot = strrchr(stem->str, '.');
    for (guint i = 0; dot && i < commands->count; i++) {
        if (sp_span_ends_with(sp_span_between(stem->str, dot), commands->items[i]->text))
            *dot = '_';
    }
    for (size_t at = dot ? (size_t)(dot - stem->str) : 0; at < stem->len; at++) {
        if (stem->str[at] == '_' && g_ascii_isalpha(stem->str[at + 1])) {
            g_string_erase(stem, (gssize)at, 1);
            stem->str[at] = g_ascii_toupper(stem->str[at]);
        }
    }
}

static SpSpan stem_of(const char *name)
{
    const char *joint = strstr(name, "::");
    return joint ? sp_span_between(name, joint) : sp_span_of(name);
}

char *sp_stat_canonical_name(const SpYaml *names, const char *name)
{
    SpSpan stem = stem_of(name);
    GString *text = g_string_new_len(stem.data, (gssize)stem.length);
    replace_prefix(text, section(names, "prefixes"));
    replace_ending(text, section(names, "endings"));
    make_camel_case(text, section(names, "commands"));

    /* v19 and v20 put a stray dot before a requestor, as in misses::.cpu.data. */
    const char *element = sp_span_end(stem);
    if (g_str_has_prefix(element, "::."))
        g_string_append_printf(text, "::%s", element + strlen("::."));
    else
        g_string_append(text, element);
    return g_string_free(text, false);
}

static bool lists_last_part(const SpYamlNode *globs, SpSpan name)
{
    const char *dot = memrchr(name.data, '.', name.length);
    SpSpan part = dot ? sp_span_between(dot + 1, sp_span_end(name)) : name;
    g_autofree char *lower = g_ascii_strdown(part.data, (gssize)part.length);
    return sp_stat_config_match(globs, lower) >= 0;
}

SpStatNature sp_stat_nature(const SpYaml *names, const char *name)
{
    const SpYamlNode *constants = section(names, "constants");
    const SpYamlNode *ratios = section(names, "ratios");
    SpSpan stem = stem_of(name);
    SpSpan element = sp_span_of(sp_span_end(stem));
    element = sp_span_skip(element, element.length ? strlen("::") : 0);

    if (lists_last_part(constants, stem) || lists_last_part(constants, element))
        return SP_STAT_CONSTANT;
    if (lists_last_part(ratios, element))
        return SP_STAT_RATIO;
    return lists_last_part(ratios, stem) ? SP_STAT_LIKELY_RATIO : SP_STAT_COUNTER;
}

SpStatNature sp_stat_nature_with_unit(SpStatNature by_name, const char *unit)
{
    if (by_name == SP_STAT_CONSTANT || by_name == SP_STAT_RATIO)
        return by_name;
    bool is_ratio =
        *unit ? g_str_equal(unit, "Ratio") || strchr(unit, '/') : by_name == SP_STAT_LIKELY_RATIO;
    return is_ratio ? SP_STAT_RATIO : SP_STAT_COUNTER;
}

#include "stats/measure/stat_names.h"

#include "stats/measure/stat_glob.h"
#include "stats/measure/stat_kind.h"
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

static void replace_middles(GString *stem, const SpYamlNode *rules)
{
    for (guint i = 0; i < rules->count; i++)
        g_string_replace(stem, rules->keys[i]->text, rules->items[i]->text, 1);
}

static void make_camel_case(GString *stem, const SpYamlNode *commands)
{
    char *dot = strrchr(stem->str, '.');
    size_t start = dot ? (size_t)(dot + 1 - stem->str) : 0;
    if (g_str_has_prefix(stem->str + start, "m_"))
        g_string_erase(stem, (gssize)start, 2);
    for (guint i = 0; dot && i < commands->count; i++) {
        if (sp_span_ends_with(sp_span_between(stem->str, dot), commands->items[i]->text))
            *dot = '_';
    }
    for (size_t at = dot ? start - 1 : 0; at < stem->len; at++) {
        if (stem->str[at] == '_' && g_ascii_isalpha(stem->str[at + 1])) {
            g_string_erase(stem, (gssize)at, 1);
            stem->str[at] = g_ascii_toupper(stem->str[at]);
        }
    }
    dot = strrchr(stem->str, '.');
    if (dot)
        dot[1] = g_ascii_tolower(dot[1]);
}

char *sp_stat_canonical_name(const SpYaml *names, const char *name)
{
    g_autoptr(GString) whole = g_string_new(name);
    replace_ending(whole, section(names, "whole_endings"));

    SpSpan stem = sp_stat_stem(whole->str);
    GString *text = g_string_new_len(stem.data, (gssize)stem.length);
    replace_prefix(text, section(names, "prefixes"));
    replace_middles(text, section(names, "middles"));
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

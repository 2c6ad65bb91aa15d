#include "stats/profile/rules.h"

#include <fnmatch.h>

#include "util/embedded.h"
#include "util/path.h"
#include "util/text.h"

static void free_rule(void *data)
{
    SpRule *rule = data;
    if (rule->regex)
        g_regex_unref(rule->regex);
    g_free(rule->text);
    g_free(rule);
}

static SpRule *rule_new(SpCategoryId category, const char *kind, const SpYamlNode *node)
{
    SpRule *rule = g_new(SpRule, 1);
    *rule = (SpRule){.category = category, .kind = kind, .text = g_strdup(node->text)};
    return rule;
}

static bool add_rule(SpRules *rules, SpCategoryId category, const char *key, const SpYamlNode *node,
                     GError **error)
{
    if (g_str_equal(key, "symbols")) {
        const SpRule *earlier = g_hash_table_lookup(rules->exact, node->text);
        if (earlier && earlier->category != category)
            return sp_yaml_fail(node, error, "the symbol '%s' is already in the category '%s'",
                                node->text, sp_rules_category(rules, earlier->category));
        SpRule *rule = rule_new(category, "symbol", node);
        g_hash_table_replace(rules->exact, rule->text, rule);
        return true;
    }
    bool is_glob = g_str_equal(key, "globs");
    SpRule *rule = rule_new(category, is_glob ? "glob" : "regex", node);
    g_ptr_array_add(rules->patterns, rule);
    rules->has_users_regex |= !is_glob;
    if (!is_glob)
        rule->regex = sp_regex_new(node->text, error);
    return is_glob || rule->regex || sp_yaml_place_error(node, error);
}

/* Commas in a name are inside brackets, as in f(int, char), or are C++'s operator. */
static bool has_loose_comma(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
        if (*at == ',' && depth == 0 && !sp_span_ends_with(sp_span_between(text, at), "operator"))
            return true;
    }
    return false;
}

/* To YAML, `symbols: a, b` is one name, which would match nothing. */
static bool check_brackets(const char *key, const SpYamlNode *value, GError **error)
{
    if (value->kind != SP_YAML_SCALAR || !has_loose_comma(value->text))
        return true;
    return sp_yaml_fail(value, error, "several %s need the brackets of a list: write '%s: [%s]'",
                        key, key, value->text);
}

static bool add_category(SpRules *rules, const SpYamlNode *entry, GError **error)
{
    static const char *const keys[] = {"name", "desc", "symbols", "globs", "regex", NULL};
    const char *name = NULL;
    if (!sp_yaml_expect_keys(entry, keys, "a category", error) ||
        !sp_yaml_get_text(entry, "name", &name, error))
        return false;
    if (!name)
        return sp_yaml_fail(entry, error, "this category needs a name");
    if (sp_rules_find(rules, name) != SP_NO_CATEGORY)
        return sp_yaml_fail(entry, error, "duplicate category '%s'", name);
    SpCategoryId category = sp_strings_add(&rules->categories, sp_span_of(name));

    for (guint i = 0; i < entry->count; i++) {
        const char *key = entry->keys[i]->text;
        if (g_str_equal(key, "name") || g_str_equal(key, "desc"))
            continue;
        g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(entry, key, error);
        if (!nodes)
            return false;
        if (!g_str_equal(key, "regex") && !check_brackets(key, entry->items[i], error))
            return false;
        for (guint j = 0; j < nodes->len; j++) {
            if (!add_rule(rules, category, key, nodes->pdata[j], error))
                return false;
        }
    }
    return true;
}

/* A slip such as "Other" for "other" would quietly split one category in two. */
static bool set_fallback(SpRules *rules, const SpYamlNode *top, GError **error)
{
    const char *name = "other";
    if (!sp_yaml_get_text(top, "default", &name, error))
        return false;
    rules->fallback = sp_strings_add(&rules->categories, sp_span_of(name));
    for (SpCategoryId id = 0; id < rules->fallback; id++) {
        const char *listed = sp_rules_category(rules, id);
        const SpYamlNode *node = sp_yaml_get(top, "default");
        if (g_ascii_strcasecmp(listed, name) == 0)
            return sp_yaml_fail(node ? node : top, error,
                                "the default '%s' differs from the category '%s' only in case; "
                                "write 'default: %s'",
                                name, listed, listed);
    }
    return true;
}

static SpRules *parse_rules(const SpYamlNode *top, GError **error)
{
    static const char *const keys[] = {"categories", "default", NULL};
    if (!sp_yaml_expect_keys(top, keys, "the rules", error))
        return NULL;
    const SpYamlNode *list = sp_yaml_get(top, "categories");
    if (!sp_yaml_expect(list ? list : top, SP_YAML_LIST, "'categories'", error))
        return NULL;

    g_autoptr(SpRules) rules = g_new0(SpRules, 1);
    rules->origin = g_strdup(top->path);
    rules->patterns = g_ptr_array_new_with_free_func(free_rule);
    rules->exact = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_rule);
    for (guint i = 0; list && i < list->count; i++) {
        if (!add_category(rules, list->items[i], error))
            return NULL;
    }
    return set_fallback(rules, top, error) ? g_steal_pointer(&rules) : NULL;
}

SpRules *sp_rules_load(const char *name, const char *directory, GError **error)
{
    g_autofree char *built_in = g_strdup_printf("configs/rules/%s.yaml", name);
    g_autofree char *path = sp_resolve_path(directory, name);
    const char *text = sp_embedded_text(built_in);
    if (!text && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        sp_fail(error, "no rules file '%s'; the built-in rules are linux and libc", path);
        return NULL;
    }
    g_autoptr(SpYaml) yaml =
        text ? sp_yaml_parse(name, sp_span_of(text), error) : sp_yaml_load(path, error);
    SpRules *rules = yaml ? parse_rules(sp_yaml_root(yaml), error) : NULL;
    if (rules && text) {
        rules->has_users_regex = false;
        rules->is_built_in = true;
    }
    return rules;
}

SpRules *sp_rules_from_setting(const SpYamlNode *node, GError **error)
{
    if (node->kind != SP_YAML_SCALAR || node->text[0] == '\0')
        return parse_rules(node, error);
    g_autofree char *beside = g_path_get_dirname(node->path);
    SpRules *rules = sp_rules_load(node->text, beside, error);
    if (!rules)
        sp_yaml_place_error(node, error);
    return rules;
}

void sp_rules_free(SpRules *rules)
{
    if (!rules)
        return;
    sp_strings_clear(&rules->categories);
    g_ptr_array_unref(rules->patterns);
    g_hash_table_unref(rules->exact);
    g_free(rules->origin);
    g_free(rules);
}

const SpRule *sp_rules_match(const SpRules *rules, const char *symbol, GError **error)
{
    const SpRule *exact = g_hash_table_lookup(rules->exact, symbol);
    for (guint i = 0; !exact && i < rules->patterns->len; i++) {
        const SpRule *rule = rules->patterns->pdata[i];
        if (rule->regex ? sp_regex_matches(rule->regex, symbol, error)
                        : !fnmatch(rule->text, symbol, 0))
            return rule;
    }
    return exact;
}

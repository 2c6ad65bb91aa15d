#include "stats/cli/figure_list.h"

#include "util/path.h"
#include "util/text.h"

/* Keys may be spelled like the flag, with _ for -, or as at the top of the job file. */
static const SpFlag *find_flag(const SpFlagGroup *groups, const SpYamlNode *key, GError **error)
{
    static const char *const unfit[] = {"figures", "jobs", "list", "varying", "explain", NULL};
    g_autofree char *name = g_strdelimit(g_ascii_strdown(key->text, -1), "_", '-');
    const char *wanted = g_str_equal(name, "stats") ? "stat" : name + strspn(name, "-");
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (; groups->flags; groups++) {
        for (const SpFlag *flag = groups->flags; flag->name; flag++) {
            if (g_strv_contains(unfit, flag->name))
                continue;
            if (g_str_equal(flag->name, wanted) ||
                (flag->letter && key->text[0] == flag->letter && !key->text[1]))
                return flag;
            g_ptr_array_add(known, (char *)flag->name);
        }
    }
    g_autoptr(GPtrArray) nearest =
        sp_nearest_names(wanted, (const char *const *)known->pdata, known->len, 1);
    if (nearest->len)
        sp_yaml_fail(key, error, "a figure has no key '%s'; did you mean '%s'?", key->text,
                     (const char *)nearest->pdata[0]);
    else
        sp_yaml_fail(key, error, "a figure has no key '%s'; its keys are the flags of 'stats'",
                     key->text);
    return NULL;
}

/* A list gives each item, and a map each KEY=VALUE, where a list of values has commas between. */
static bool add_texts(GPtrArray *texts, const SpYamlNode *node, const char *name, GError **error)
{
    if (node->kind == SP_YAML_SCALAR)
        g_ptr_array_add(texts, g_strdup(node->text));
    for (guint i = 0; i < node->count; i++) {
        if (node->kind == SP_YAML_LIST) {
            if (!add_texts(texts, node->items[i], name, error))
                return false;
            continue;
        }
        g_autoptr(GPtrArray) values = sp_yaml_get_scalars(node, node->keys[i]->text, error);
        if (!values)
            return false;
        GString *text = g_string_new(node->keys[i]->text);
        for (guint j = 0; j < values->len; j++)
            g_string_append_printf(text, "%c%s", j ? ',' : '=',
                                   ((const SpYamlNode *)values->pdata[j])->text);
        g_ptr_array_add(texts, g_string_free(text, false));
    }
    return node->kind == SP_YAML_SCALAR || node->count > 0 ||
           sp_yaml_fail(node, error, "'%s' is empty", name);
}

static bool is_written(const SpFlag *flag)
{
    return g_str_equal(flag->name, "plot") || g_str_equal(flag->name, "output");
}

static bool add_word(GPtrArray *words, const SpFlag *flag, const char *text, const SpYamlNode *node,
                     const char *directory, GError **error)
{
    g_autofree char *path = NULL;
    if (is_written(flag)) {
        g_autofree char *confined = sp_confined_path(text);
        if (!g_str_equal(confined, text))
            return sp_yaml_fail(
                node, error, "'%s' must be a plain name inside the directory of --figures", text);
        path = sp_join_path(directory, text);
    } else if (g_str_has_prefix(flag->argument, "FILE")) {
        g_autofree char *home = g_path_get_dirname(node->path);
        path = sp_resolve_path(home, text);
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) /* it may be an axis, or built-in rules */
            g_clear_pointer(&path, g_free);
    }
    g_ptr_array_add(words, g_strconcat("--", flag->name, "=", path ? path : text, NULL));
    return true;
}

static bool add_flag(GPtrArray *words, const SpFlag *flag, const SpYamlNode *figure, guint index,
                     const char *directory, GError **error)
{
    const SpYamlNode *node = figure->items[index];
    if (flag->kind == SP_FLAG_SWITCH) {
        bool is_on = false;
        if (!sp_yaml_get_bool(figure, figure->keys[index]->text, &is_on, error))
            return false;
        if (is_on)
            g_ptr_array_add(words, g_strconcat("--", flag->name, NULL));
        return true;
    }
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    if (!add_texts(texts, node, flag->name, error))
        return false;
    if (flag->kind != SP_FLAG_LIST) {
        g_ptr_array_add(texts, NULL);
        g_autofree char *joined =
            g_strjoinv(g_str_equal(flag->argument, "MIN:MAX") ? ":" : ",", (char **)texts->pdata);
        return add_word(words, flag, joined, node, directory, error);
    }
    for (guint i = 0; i < texts->len; i++) {
        if (!add_word(words, flag, texts->pdata[i], node, directory, error))
            return false;
    }
    return true;
}

bool sp_add_figure_words(GPtrArray *words, const SpYamlNode *figure, const SpFlagGroup *groups,
                         const char *directory, GError **error)
{
    if (!sp_yaml_expect(figure, SP_YAML_MAP, "a figure", error))
        return false;
    bool has_plot = false;
    for (guint i = 0; i < figure->count; i++) {
        const SpFlag *flag = find_flag(groups, figure->keys[i], error);
        if (!flag || !add_flag(words, flag, figure, i, directory, error))
            return false;
        has_plot |= g_str_equal(flag->name, "plot");
    }
    return has_plot ||
           sp_yaml_fail(figure, error, "a figure needs a 'plot', such as 'plot: ipc.pdf'");
}

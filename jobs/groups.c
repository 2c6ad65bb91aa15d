#include "jobs/groups.h"

#include <inttypes.h>

#include "jobs/template.h"
#include "util/path.h"

/* One value of an axis: an option, or a path through suboptions. */
typedef struct {
    char *name;       /* "o3:fast" */
    GPtrArray *nodes; /* the options along that path */
} Choice;

static void free_choice(void *data)
{
    Choice *choice = data;
    g_free(choice->name);
    g_ptr_array_unref(choice->nodes);
    g_free(choice);
}

static void free_choices(void *choices)
{
    g_ptr_array_unref(choices);
}

static bool get_name(const SpYamlNode *node, const char *what, const char **name, GError **error)
{
    *name = node->text;
    if (!sp_yaml_get_text(node, "name", name, error))
        return false;
    return (*name && **name) || sp_yaml_fail(node, error, "this %s needs a name", what);
}

static bool add_choices(GPtrArray *choices, const SpYamlNode *options, const Choice *outer,
                        GError **error)
{
    if (!sp_yaml_expect(options, SP_YAML_LIST, "the options", error))
        return false;
    if (options->count == 0)
        return sp_yaml_fail(options, error, "the list of options is empty");

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < options->count; i++) {
        const SpYamlNode *option = options->items[i];
        const char *name;
        if (!get_name(option, "option", &name, error))
            return false;
        if (!g_hash_table_add(names, (char *)name))
            return sp_yaml_fail(option, error, "duplicate option '%s'", name);

        Choice *choice = g_new(Choice, 1);
        choice->name = outer ? g_strconcat(outer->name, ":", name, NULL) : g_strdup(name);
        choice->nodes = outer ? g_ptr_array_copy(outer->nodes, NULL, NULL) : g_ptr_array_new();
        g_ptr_array_add(choice->nodes, (void *)option);
        const SpYamlNode *suboptions = sp_yaml_get(option, "suboptions");
        if (!suboptions) {
            g_ptr_array_add(choices, choice);
            continue;
        }
        bool added = add_choices(choices, suboptions, choice, error);
        free_choice(choice);
        if (!added)
            return false;
    }
    return true;
}

static bool read_group(SpJobSet *set, const SpYamlNode *group, GPtrArray *choices, GError **error)
{
    static const char *const keys[] = {"name", "desc", "repeat", "options", NULL};
    const char *name;
    if (!sp_yaml_expect_keys(group, keys, "a group", error) ||
        !get_name(group, "group", &name, error))
        return false;
    guint axis;
    if (sp_job_set_find_axis(set, name, &axis, NULL))
        return sp_yaml_fail(group, error, "duplicate group '%s'", name);
    if (!sp_job_set_add_axis(set, name, &axis, error))
        return sp_yaml_place_error(group, error);
    const SpYamlNode *options = sp_yaml_get(group, "options");
    if (!options)
        return sp_yaml_fail(group, error, "the group '%s' has no 'options'", name);
    return sp_yaml_get_bool(group, "repeat", &sp_job_set_axis(set, axis)->repeat, error) &&
           add_choices(choices, options, NULL, error);
}

static bool same_value(const SpYamlNode *a, const SpYamlNode *b)
{
    bool same = a->kind == b->kind && a->count == b->count && g_strcmp0(a->text, b->text) == 0;
    for (guint i = 0; same && a != b && i < a->count; i++) {
        same = same_value(a->items[i], b->items[i]) &&
               (a->kind != SP_YAML_MAP || same_value(a->keys[i], b->keys[i]));
    }
    return same;
}

static bool inherit(SpJob *job, const SpYamlNode *option, GError **error)
{
    static const char *const reserved[] = {"name", "desc", "suboptions", NULL};
    for (guint i = 0; i < option->count; i++) {
        char *key = option->keys[i]->text;
        const SpYamlNode *value = option->items[i];
        if (g_strv_contains(reserved, key))
            continue;
        if (!job->attributes)
            job->attributes = g_hash_table_new(g_str_hash, g_str_equal);
        const SpYamlNode *earlier = g_hash_table_lookup(job->attributes, key);
        if (earlier && !same_value(earlier, value))
            return sp_yaml_fail(
                value, error,
                "the job '%s' gets two values for '%s'; the other is on line %" PRIu64, job->name,
                key, earlier->line);
        g_hash_table_insert(job->attributes, key, (void *)value);
    }
    return sp_yaml_get_text(option, "system", &job->system, error);
}

static bool locate(const SpJobSet *set, SpJob *job, const char *root, GError **error)
{
    const SpYamlNode *template = sp_job_set_setting(set, "dir");
    if (!template) {
        job->dir = sp_join_path(root, job->name);
        return true;
    }
    g_autofree char *dir = sp_template_fill(template->text, set, job, error);
    if (!dir)
        return sp_yaml_place_error(template, error);
    job->dir = sp_resolve_path(root, dir);
    return true;
}

/* `number` counts through the combinations, with the last group changing fastest. */
static bool add_job(SpJobSet *set, const GPtrArray *groups, size_t number, GError **error)
{
    const Choice *chosen[SP_MAX_AXES];
    for (guint axis = groups->len; axis-- > 0;) {
        const GPtrArray *choices = groups->pdata[axis];
        chosen[axis] = choices->pdata[number % choices->len];
        number /= choices->len;
    }
    SpJob *job = sp_job_new(NULL, NULL);
    g_ptr_array_add(set->jobs, job);
    GString *name = g_string_new(NULL);
    for (guint axis = 0; axis < groups->len; axis++) {
        size_t start = name->len;
        g_string_append(name, axis ? ":" : "");
        g_string_append(name, chosen[axis]->name);
        sp_job_set_value(job, axis, (SpAxisValue){g_strdup(chosen[axis]->name), start, name->len});
    }
    job->name = g_string_free(name, false);

    for (guint axis = 0; axis < groups->len; axis++) {
        for (guint i = 0; i < chosen[axis]->nodes->len; i++) {
            if (!inherit(job, chosen[axis]->nodes->pdata[i], error))
                return false;
        }
    }
    return true;
}

bool sp_expand_groups(SpJobSet *set, const SpYamlNode *groups, const char *root, GError **error)
{
    if (!sp_yaml_expect(groups, SP_YAML_LIST, "'groups'", error))
        return false;
    if (groups->count == 0)
        return sp_yaml_fail(groups, error, "the list of groups is empty, so there are no jobs");

    g_autoptr(GPtrArray) all_choices = g_ptr_array_new_with_free_func(free_choices);
    size_t n_jobs = 1;
    for (guint i = 0; i < groups->count; i++) {
        GPtrArray *choices = g_ptr_array_new_with_free_func(free_choice);
        g_ptr_array_add(all_choices, choices);
        if (!read_group(set, groups->items[i], choices, error))
            return false;
        n_jobs *= choices->len;
        if (n_jobs > SP_MAX_JOBS)
            return sp_yaml_fail(groups->items[i], error,
                                "the groups make more than the limit of %d jobs", SP_MAX_JOBS);
    }

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t number = 0; number < n_jobs; number++) {
        if (!add_job(set, all_choices, number, error))
            return false;
        SpJob *job = sp_job_set_job(set, number);
        if (!g_hash_table_add(names, job->name))
            return sp_yaml_fail(groups, error, "two combinations are both named '%s'", job->name);
        if (!locate(set, job, root, error))
            return false;
    }
    return true;
}

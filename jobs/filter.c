#include "jobs/filter.h"

#include "util/text.h"

#define MAX_LISTED_VALUES 12

typedef struct {
    GPtrArray *regexes;
    bool include;
    bool *met; /* for each regex */
    GError *failure;
} NameFilter;

static bool passes_name_filter(SpJob *job, void *data)
{
    NameFilter *filter = data;
    bool matches = false;
    for (guint i = 0; i < filter->regexes->len; i++) {
        if (sp_regex_matches(filter->regexes->pdata[i], job->name, &filter->failure))
            matches = filter->met[i] = true;
    }
    return matches == filter->include || filter->regexes->len == 0;
}

static bool filter_by_regexes(SpJobSet *set, GPtrArray *regexes, bool include, SpNotes *notes,
                              GError **error)
{
    g_autofree bool *met = g_new0(bool, regexes->len);
    NameFilter filter = {regexes, include, met, NULL};
    sp_job_set_filter(set, passes_name_filter, &filter);
    for (guint i = 0; !include && i < regexes->len; i++)
        g_ptr_array_add(set->excludes, g_regex_ref(regexes->pdata[i]));
    for (guint i = 0; include && set->jobs->len && i < regexes->len; i++) {
        const char *pattern = g_regex_get_pattern(regexes->pdata[i]);
        if (!met[i])
            sp_job_set_note_omission(
                set,
                g_strdup_printf("no job's name matches '%s', which is to be included", pattern),
                notes);
    }
    if (filter.failure)
        g_propagate_error(error, filter.failure);
    return !filter.failure;
}

bool sp_filters_leave_out(const SpJobSet *set, const char *name)
{
    for (guint i = 0; i < set->excludes->len; i++) {
        if (g_regex_match(set->excludes->pdata[i], name, 0, NULL))
            return true;
    }
    return g_hash_table_contains(set->left_out, name);
}

static void free_regex(void *regex)
{
    g_regex_unref(regex);
}

static bool add_regex(GPtrArray *regexes, const char *pattern, GError **error)
{
    GRegex *regex = sp_regex_new(pattern, error);
    if (regex)
        g_ptr_array_add(regexes, regex);
    return regex != NULL;
}

bool sp_filter_by_name(SpJobSet *set, char *const *patterns, bool include, SpNotes *notes,
                       GError **error)
{
    g_autoptr(GPtrArray) regexes = g_ptr_array_new_with_free_func(free_regex);
    for (size_t i = 0; patterns && patterns[i]; i++) {
        if (!add_regex(regexes, patterns[i], error))
            return false;
    }
    return filter_by_regexes(set, regexes, include, notes, error);
}

bool sp_filter_by_setting(SpJobSet *set, const char *key, bool include, SpNotes *notes,
                          GError **error)
{
    if (!set->job_file)
        return true;
    g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(sp_yaml_root(set->job_file), key, error);
    if (!nodes)
        return false;
    g_autoptr(GPtrArray) regexes = g_ptr_array_new_with_free_func(free_regex);
    for (guint i = 0; i < nodes->len; i++) {
        const SpYamlNode *node = nodes->pdata[i];
        if (!add_regex(regexes, node->text, error))
            return sp_yaml_place_error(node, error);
    }
    return filter_by_regexes(set, regexes, include, notes, error);
}

typedef struct {
    const char *name;
    bool is_attribute;
    guint axis;
    char **wanted;
    bool *met;            /* for each wanted value */
    const SpJob *unknown; /* the first whose value is empty for want of a config.ini */
    GPtrArray *seen;      /* the first few values that there are, for a message */
} Condition;

static bool meets_condition(SpJob *job, void *data)
{
    Condition *condition = data;
    const char *value = condition->is_attribute ? sp_job_attribute(job, condition->name)
                                                : sp_job_value(job, condition->axis);
    if (!value)
        return false;
    if (!*value && !condition->is_attribute && job->files.scanned &&
        !job->files.paths[SP_FILE_CONFIG] && !condition->unknown)
        condition->unknown = job;
    if (condition->seen->len < MAX_LISTED_VALUES &&
        !g_ptr_array_find_with_equal_func(condition->seen, value, g_str_equal, NULL))
        g_ptr_array_add(condition->seen, g_strdup(value));

    bool met = false;
    for (size_t i = 0; condition->wanted[i]; i++) {
        if (sp_axis_value_matches(value, condition->wanted[i]))
            met = condition->met[i] = true;
    }
    return met;
}

static bool any_job_has(const SpJobSet *set, const char *attribute)
{
    for (guint i = 0; i < set->jobs->len; i++) {
        if (sp_job_attribute(sp_job_set_job(set, i), attribute))
            return true;
    }
    return false;
}

bool sp_filter_where(SpJobSet *set, const char *text, SpNotes *notes, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) != 2)
        return sp_fail(error, "--where takes AXIS=VALUE[,VALUE], not '%s'", text);
    g_auto(GStrv) wanted = sides[1][0] ? g_strsplit(sides[1], ",", -1) : g_strdupv(sides + 1);
    g_autofree bool *met = g_new0(bool, g_strv_length(wanted));
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
    Condition condition = {.name = sides[0], .wanted = wanted, .met = met, .seen = seen};

    condition.is_attribute = !sp_job_set_find_axis(set, condition.name, &condition.axis, NULL);
    if (condition.is_attribute && !any_job_has(set, condition.name))
        return sp_job_set_find_axis(set, condition.name, &condition.axis, error);
    sp_job_set_narrow(set, meets_condition, &condition);

    g_ptr_array_add(seen, NULL);
    g_autofree char *values = g_strjoinv(", ", (char **)seen->pdata);
    if (set->jobs->len == 0)
        return sp_fail(error, "no job has %s; its values include: %s", text, values);
    if (condition.unknown && g_hash_table_contains(set->left_out, condition.unknown->name)) {
        char *message = g_strdup_printf("left out the job '%s', which has no config.ini to say "
                                        "whether it has %s; use --exclude to do without it",
                                        condition.unknown->name, text);
        sp_job_set_note_omission(set, message, notes);
    }
    for (size_t i = 0; wanted[i]; i++) {
        if (met[i])
            continue;
        char *message = g_strdup_printf("no job has %s=%s; its values include: %s", condition.name,
                                        wanted[i], values);
        sp_job_set_note_omission(set, message, notes);
    }
    return true;
}

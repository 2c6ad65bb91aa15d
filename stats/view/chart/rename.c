/* Gives the things on a chart the names that a paper calls them by. */
#include "stats/view/chart/data.h"
#include "util/intern.h"
#include "util/text.h"

/* What stands between the names that a label lists. */
static const char *const joints[] = {", by ", ", ", " relative to ", "Relative to ", " = ",
                                     " (",    ")"};

/* Of const char **: every text of the chart that names something. */
static GPtrArray *collect_labels(SpChart *chart)
{
    GPtrArray *labels = g_ptr_array_new();
    g_ptr_array_add(labels, (void *)&chart->labels.title);
    g_ptr_array_add(labels, (void *)&chart->labels.category);
    g_ptr_array_add(labels, (void *)&chart->labels.series);
    for (size_t index = 0; index < sp_chart_panel_count(chart); index++) {
        SpChart *panel = (SpChart *)sp_chart_panel(chart, index);
        g_ptr_array_add(labels, (void *)&panel->labels.value);
        for (guint i = 0; i < panel->series->len; i++)
            g_ptr_array_add(labels, (void *)&g_array_index(panel->series, SpChartSeries, i).name);
        for (guint i = 0; i < panel->categories->len; i++) {
            SpChartCategory *category = &g_array_index(panel->categories, SpChartCategory, i);
            g_ptr_array_add(labels, (void *)&category->group);
            g_ptr_array_add(labels, (void *)&category->label);
        }
    }
    return labels;
}

static size_t joint_length(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(joints); i++) {
        if (g_str_has_prefix(text, joints[i]))
            return strlen(joints[i]);
    }
    return 0;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (text[length] && !joint_length(text + length))
        length++;
    return length;
}

/* Each label whole, and each name that it lists. */
static void collect_names(const GPtrArray *labels, SpStrings *names)
{
    for (guint i = 0; i < labels->len; i++) {
        const char *text = *(const char **)labels->pdata[i];
        if (text && *text)
            sp_strings_add(names, sp_span_of(text));
        for (; text && *text; text += joint_length(text)) {
            size_t length = name_length(text);
            if (length)
                sp_strings_add(names, (SpSpan){text, length});
            text += length;
        }
    }
}

/* Either side may hold an equals sign, so the rule is split where that gives a known name. */
static bool add_rule(const SpChart *chart, const SpStrings *names, const char *rule,
                     GHashTable *changes, GError **error)
{
    for (const char *equals = strchr(rule, '='); equals; equals = strchr(equals + 1, '=')) {
        g_autofree char *old = g_strndup(rule, (size_t)(equals - rule));
        const char *shown = g_hash_table_lookup(chart->aliases, old);
        const char *candidates[] = {old, shown ? shown : old};
        bool is_known = false;
        for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
            is_known |= sp_strings_find(names, sp_span_of(candidates[i])) != SP_NO_INDEX;
        for (size_t i = 0; is_known && i < G_N_ELEMENTS(candidates); i++)
            g_hash_table_insert(changes, g_strdup(candidates[i]), (char *)equals + 1);
        if (is_known)
            return true;
    }
    g_autofree char *old = g_strndup(rule, strcspn(rule, "="));
    g_autofree const char **known = g_new0(const char *, names->count + 1);
    for (uint32_t id = 0; id < names->count; id++)
        known[id] = sp_strings_text(names, id);
    g_autofree char *advice = sp_suggest(old, known);
    return sp_fail(error, "--rename: nothing on the chart is called '%s'; %s", old, advice);
}

static const char *renamed(SpChart *chart, const char *text, GHashTable *changes)
{
    const char *whole = g_hash_table_lookup(changes, text);
    g_autoptr(GString) result = g_string_new(whole);
    while (!whole && *text) {
        g_autofree char *name = g_strndup(text, name_length(text));
        const char *new_name = g_hash_table_lookup(changes, name);
        g_string_append(result, new_name ? new_name : name);
        text += strlen(name);
        g_string_append_len(result, text, (gssize)joint_length(text));
        text += joint_length(text);
    }
    return g_string_chunk_insert_const(chart->strings, result->str);
}

bool sp_chart_rename(SpChart *chart, char *const *renames, GError **error)
{
    if (!renames)
        return true;
    g_autoptr(GPtrArray) labels = collect_labels(chart);
    g_auto(SpStrings) names = {0};
    collect_names(labels, &names);
    g_autoptr(GHashTable) changes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *renames; renames++) {
        if (!add_rule(chart, &names, *renames, changes, error))
            return false;
    }
    for (guint i = 0; i < labels->len; i++) {
        const char **label = labels->pdata[i];
        *label = *label ? renamed(chart, *label, changes) : NULL;
    }
    return true;
}

#include "stats/view/chart/job_labels.h"

#include "util/number.h"

/* More groups than this would be too narrow for their labels. */
#define MOST_GROUPS 12

#define KILOBYTE 1024
#define BIT(axis) (UINT64_C(1) << (axis))

static void append_item(GString *list, const char *item)
{
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", *item ? item : "?");
}

static char *join_values(const SpJobSet *set, const SpJob *job, uint64_t axes)
{
    GString *text = g_string_new(NULL);
    for (guint axis = 0; axis < job->n_values; axis++) {
        if (!(axes & BIT(axis)))
            continue;
        g_autofree char *value =
            sp_axis_value_title(sp_job_set_axis(set, axis), sp_job_value(job, axis));
        append_item(text, value);
    }
    return g_string_free(text, false);
}

const char *sp_axis_title(const SpJobSet *set, const char *axis)
{
    const SpYamlNode *groups = sp_job_set_setting(set, "groups");
    for (guint i = 0; groups && i < groups->count; i++) {
        const SpYamlNode *name = sp_yaml_get(groups->items[i], "name");
        const SpYamlNode *desc = sp_yaml_get(groups->items[i], "desc");
        if (name && desc && g_strcmp0(name->text, axis) == 0 && desc->text && *desc->text)
            return desc->text;
    }
    return axis;
}

bool sp_axis_keeps_order(const SpJobSet *set, guint axis)
{
    return sp_job_set_setting(set, "groups") && !sp_job_set_axis(set, axis)->config_key;
}

char *sp_axis_value_title(const SpAxis *axis, const char *value)
{
    static const char *const units[] = {"kB", "MB", "GB"};
    uint64_t amount;
    if (!axis->config_key || !g_str_has_suffix(axis->config_key, "size") ||
        !sp_parse_u64(sp_span_of(value), &amount))
        return g_strdup(value);
    const char *unit = "";
    for (size_t i = 0; i < G_N_ELEMENTS(units) && amount > 0 && amount % KILOBYTE == 0; i++) {
        amount /= KILOBYTE;
        unit = units[i];
    }
    return g_strdup_printf("%" G_GUINT64_FORMAT "%s", amount, unit);
}

static char *join_names(const SpJobSet *set, uint64_t axes)
{
    GString *text = g_string_new(NULL);
    for (guint axis = 0; axis < set->axes->len; axis++) {
        if (axes & BIT(axis))
            append_item(text, sp_axis_title(set, sp_job_set_axis(set, axis)->name));
    }
    return g_string_free(text, false);
}

static uint64_t config_axes(const SpJobSet *set)
{
    uint64_t axes = 0;
    for (guint axis = 0; axis < set->axes->len; axis++)
        axes |= sp_job_set_axis(set, axis)->config_key ? BIT(axis) : 0;
    return axes;
}

static guint count_distinct(const SpJobSet *set, const GPtrArray *jobs, uint64_t axes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < jobs->len; i++)
        g_hash_table_add(seen, join_values(set, jobs->pdata[i], axes));
    return g_hash_table_size(seen);
}

/* The axes that tell the jobs apart; none if only their names can. */
static uint64_t telling_axes(const SpJobSet *set, const GPtrArray *jobs, uint64_t collapsed)
{
    uint64_t varying = 0;
    for (guint axis = 0; axis < set->axes->len; axis++) {
        if (!(collapsed & BIT(axis)) && count_distinct(set, jobs, BIT(axis)) > 1)
            varying |= BIT(axis);
    }
    uint64_t from_names = varying & ~config_axes(set);
    if (count_distinct(set, jobs, from_names) == jobs->len)
        return from_names;
    return count_distinct(set, jobs, varying) == jobs->len ? varying : 0;
}

/* The first of several axes, and the next ones while the groups stay few. */
static uint64_t outer_axes(const SpJobSet *set, const GPtrArray *jobs, uint64_t axes)
{
    uint64_t outer = 0;
    for (guint axis = 0; axis < SP_MAX_AXES; axis++) {
        uint64_t wider = outer | (axes & BIT(axis));
        if (wider == axes ||
            (outer && wider != outer && count_distinct(set, jobs, wider) > MOST_GROUPS))
            break;
        outer = wider;
    }
    return count_distinct(set, jobs, outer) < jobs->len ? outer : 0;
}

static char *describe_shared(const SpJobSet *set, const GPtrArray *jobs, uint64_t collapsed)
{
    GString *text = g_string_new(NULL);
    for (guint axis = 0; jobs->len > 1 && axis < set->axes->len; axis++) {
        const SpAxis *about = sp_job_set_axis(set, axis);
        const char *value = sp_job_value(jobs->pdata[0], axis);
        if ((collapsed & BIT(axis)) || !*value || count_distinct(set, jobs, BIT(axis)) > 1)
            continue;
        g_autofree char *title = sp_axis_value_title(about, value);
        append_item(text, about->name);
        g_string_append_printf(text, " %s", title);
    }
    return g_string_free(text, false);
}

/* A name that is a path is grouped by its directory. */
static SpJobLabel label_by_name(const SpJobSet *set, const SpJob *job, uint64_t collapsed,
                                bool grouped)
{
    g_autofree char *name = sp_job_name_without(job, set->jobs->len > 1 ? collapsed : 0);
    const char *slash = grouped ? strrchr(name, '/') : NULL;
    if (!slash || slash == name)
        return (SpJobLabel){.label = g_steal_pointer(&name)};
    return (SpJobLabel){.group = g_strndup(name, (size_t)(slash - name)),
                        .label = g_strdup(slash + 1)};
}

static const char *group_of(const SpJobLabel *label)
{
    return label->group ? label->group : "";
}

static int by_first_of_group(const void *a, const void *b, void *firsts)
{
    const SpJobLabel *x = g_hash_table_lookup(firsts, group_of(a));
    const SpJobLabel *y = g_hash_table_lookup(firsts, group_of(b));
    return (x->job > y->job) - (x->job < y->job);
}

static void gather_groups(GArray *labels)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < labels->len; i++) {
        const SpJobLabel *label = &g_array_index(labels, SpJobLabel, i);
        if (!g_hash_table_contains(firsts, group_of(label)))
            g_hash_table_insert(firsts, (char *)group_of(label), g_memdup2(label, sizeof *label));
    }
    g_array_sort_with_data(labels, by_first_of_group, firsts);
}

SpJobLabels sp_label_jobs(const SpJobSet *set, const GPtrArray *jobs, uint64_t collapsed,
                          bool grouped)
{
    grouped &= jobs->len > 1;
    uint64_t axes = telling_axes(set, jobs, collapsed);
    uint64_t outer = grouped ? outer_axes(set, jobs, axes) : 0;
    SpJobLabels result = {
        .labels = g_array_new(false, false, sizeof(SpJobLabel)),
        .inner = join_names(set, axes & ~outer),
        .outer = join_names(set, outer),
        .shared = describe_shared(set, jobs, collapsed),
    };
    for (guint i = 0; i < jobs->len; i++) {
        const SpJob *job = jobs->pdata[i];
        SpJobLabel label = axes ? (SpJobLabel){.group = outer ? join_values(set, job, outer) : NULL,
                                               .label = join_values(set, job, axes & ~outer)}
                                : label_by_name(set, job, collapsed, grouped);
        label.job = i;
        g_array_append_val(result.labels, label);
    }
    gather_groups(result.labels);
    return result;
}

void sp_job_labels_clear(SpJobLabels *labels)
{
    for (guint i = 0; labels->labels && i < labels->labels->len; i++) {
        g_free(g_array_index(labels->labels, SpJobLabel, i).group);
        g_free(g_array_index(labels->labels, SpJobLabel, i).label);
    }
    g_clear_pointer(&labels->labels, g_array_unref);
    g_clear_pointer(&labels->inner, g_free);
    g_clear_pointer(&labels->outer, g_free);
    g_clear_pointer(&labels->shared, g_free);
}

#include "stats/format/split.h"

#include "stats/format/limits.h"
#include "util/text.h"

static bool parse_name(const char *name, SpSplit *split, GError **error)
{
    static const char *const names[] = {NULL, "process", "thread", "task", "mode"};
    for (*split = SP_SPLIT_NONE; *split < G_N_ELEMENTS(names); (*split)++) {
        if (g_strcmp0(name, names[*split]) == 0)
            return true;
    }
    return sp_fail(error, "--split takes 'process', 'thread', 'task' or 'mode', not '%s'", name);
}

bool sp_split_parse(const SpReadOptions *options, SpSplit *split, GError **error)
{
    if (!parse_name(options->split, split, error))
        return false;
    if (*split == SP_SPLIT_TASK)
        *split = SP_SPLIT_THREAD;
    return *split != SP_SPLIT_MODE || sp_fail(error, "--split mode needs a gem5 trace");
}

bool sp_split_parse_for_trace(const SpReadOptions *options, SpSplit *split, GError **error)
{
    if (!parse_name(options->split, split, error))
        return false;
    if (*split == SP_SPLIT_THREAD)
        *split = SP_SPLIT_TASK;
    return *split != SP_SPLIT_PROCESS ||
           sp_fail(error, "a gem5 trace doesn't say which tasks share a process; use --split task");
}

uint32_t sp_parts_find(SpParts *parts, const char *name)
{
    GPtrArray *profiles = parts->reading->profiles;
    uint32_t index = sp_strings_add(&parts->names, sp_span_of(name));
    if (index == profiles->len) {
        SpProfile *part = sp_profile_new_like(parts->model, SP_SHAPE_TREE);
        part->cpu = *name ? g_strdup(name) : NULL;
        g_ptr_array_add(profiles, part);
    }
    return index;
}

bool sp_parts_within_limit(const SpParts *parts, GError **error)
{
    size_t most = MIN(SP_MAX_PARTS, SP_MAX_PART_METRICS / MAX(parts->model->n_metrics, 1));
    return sp_within_limit(parts->names.count, most, "processes or threads for --split", error);
}

static int compare_parts(const void *a, const void *b)
{
    const char *left = (*(SpProfile *const *)a)->cpu;
    const char *right = (*(SpProfile *const *)b)->cpu;
    return sp_natural_compare(left ? left : "", right ? right : "");
}

void sp_parts_finish(SpParts *parts)
{
    g_ptr_array_sort(parts->reading->profiles, compare_parts);
    sp_strings_clear(&parts->names);
}

char *sp_part_name(const char *name, const char *id)
{
    if (*name && *id)
        return g_strconcat(name, ".", id, NULL);
    if (*name)
        return g_strdup(name);
    return g_strdup(*id ? id : SP_UNKNOWN_SYMBOL);
}

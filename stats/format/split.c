#include "stats/format/split.h"

#include "util/text.h"

bool sp_split_parse(const SpReadOptions *options, SpSplit *split, GError **error)
{
    if (!options->split)
        *split = SP_SPLIT_NONE;
    else if (g_str_equal(options->split, "process"))
        *split = SP_SPLIT_PROCESS;
    else if (g_str_equal(options->split, "thread"))
        *split = SP_SPLIT_THREAD;
    else
        return sp_fail(error, "--split takes 'process' or 'thread', not '%s'", options->split);
    return true;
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

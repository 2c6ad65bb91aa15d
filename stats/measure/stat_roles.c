#include "stats/measure/stat_roles.h"

#include "jobs/cpus.h"
#include "stats/measure/stat_glob.h"
#include "stats/measure/stat_names.h"

static const char *const role_names[SP_ROLE_COUNT] = {
    [SP_ROLE_TICKS] = "ticks",
    [SP_ROLE_FINAL_TICK] = "final_tick",
    [SP_ROLE_FREQUENCY] = "frequency",
    [SP_ROLE_NEVER_RESET] = "never_reset",
    [SP_ROLE_INSTS] = "insts",
    [SP_ROLE_CYCLES] = "cycles",
    [SP_ROLE_PRINTED_IPC] = "printed_ipc",
    [SP_ROLE_PRINTED_CPI] = "printed_cpi",
    [SP_ROLE_BRANCH_MISSES] = "branch_misses",
    [SP_ROLE_BRANCHES] = "branches",
    [SP_ROLE_MISSES] = "misses",
    [SP_ROLE_ACCESSES] = "accesses",
};

/* A cache's total counts only where it has no parts. */
enum {
    RANK_REQUESTOR,
    RANK_TOTAL,
};

static void free_owner(void *data)
{
    SpOwner *owner = data;
    g_free(owner->name);
    g_free(owner->family);
    g_free(owner);
}

SpRoleFinder sp_role_finder_new(const SpYaml *ready)
{
    return (SpRoleFinder){sp_yaml_root(ready),
                          g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_owner)};
}

void sp_role_finder_clear(SpRoleFinder *finder)
{
    g_clear_pointer(&finder->owners, g_hash_table_unref);
}

static bool is_listed(const SpYamlNode *map, const char *key, const char *name)
{
    return sp_stat_config_match(sp_yaml_get(map, key), name) >= 0;
}

static SpCacheLevel level_of(const SpRoleFinder *finder, const char *name)
{
    static const char *const keys[] = {
        [SP_LEVEL_OTHER] = "other",
        [SP_LEVEL_L1D] = "l1d",
        [SP_LEVEL_L1I] = "l1i",
        [SP_LEVEL_L2] = "l2",
    };
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const SpYamlNode *rules = sp_yaml_get(finder->config, "levels");
    for (guint i = 0; i < rules->count; i++) {
        const SpYamlNode *rule = rules->items[i];
        for (SpCacheLevel level = 0; level < G_N_ELEMENTS(keys); level++) {
            if (sp_yaml_get(rule, keys[level]) && is_listed(rule, keys[level], lower))
                return level;
        }
    }
    return SP_LEVEL_OTHER;
}

/* The 2 of "l2" is no index. */
static char *family_of(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    for (char **part = parts; *part; part++) {
        size_t length = strlen(*part);
        while (length && g_ascii_isdigit((*part)[length - 1]))
            length--;
        bool is_level = length == 1 && g_ascii_tolower(**part) == 'l' && (*part)[1];
        (*part)[length + is_level] = '\0';
    }
    return g_strjoinv(".", parts);
}

/* With two switches in a run, the CPUs of the second are switch_cpus_1, or switch_cpus_10, _11...
 */
static uint64_t core_number(const char *name)
{
    static const char second[] = ".switch_cpus_1";
    const char *found = strstr(name, second);
    return sp_cpu_number(NULL, found ? found + strlen(second) : name);
}

static const SpOwner *owner_named(SpRoleFinder *finder, SpSpan text)
{
    g_autofree char *name = g_strndup(text.data, text.length);
    SpOwner *owner = g_hash_table_lookup(finder->owners, name);
    if (owner)
        return owner;
    owner = g_new(SpOwner, 1);
    *owner = (SpOwner){
        .family = family_of(name),
        .number = core_number(name),
        .named_like_cpu = is_listed(finder->config, "cpu_names", name),
        .switched = is_listed(finder->config, "switched_cpus", name),
        .level = level_of(finder, name),
    };
    owner->name = g_steal_pointer(&name);
    g_hash_table_insert(finder->owners, owner->name, owner);
    return owner;
}

SpRole sp_find_global_role(const SpRoleFinder *finder, const char *name)
{
    const SpYamlNode *global = strchr(name, '.') ? NULL : sp_yaml_get(finder->config, "global");
    for (SpRoleKind kind = SP_ROLE_TICKS; global && kind <= SP_ROLE_NEVER_RESET; kind++) {
        if (is_listed(global, role_names[kind], name))
            return (SpRole){.kind = kind, .counts = true};
    }
    return (SpRole){0};
}

/* The dot in `name` that `glob` matches all the rest after; NULL if there is none. */
static const char *dot_before(const char *name, const char *glob)
{
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (sp_stat_glob_matches(glob, dot + 1))
            return dot;
    }
    return NULL;
}

static SpRole find_role(SpRoleFinder *finder, const char *section, SpRoleKind first,
                        SpRoleKind last, const char *name)
{
    const SpYamlNode *roles = sp_yaml_get(finder->config, section);
    for (SpRoleKind kind = first; kind <= last; kind++) {
        const SpYamlNode *globs = sp_yaml_get(roles, role_names[kind]);
        for (guint rank = 0; rank < globs->count; rank++) {
            const char *dot = dot_before(name, globs->items[rank]->text);
            if (dot)
                return (SpRole){kind, owner_named(finder, sp_span_between(name, dot)), (int)rank,
                                true};
        }
    }
    return (SpRole){0};
}

SpRole sp_find_owned_role(SpRoleFinder *finder, const char *name)
{
    SpRole role = find_role(finder, "cpu", SP_ROLE_INSTS, SP_ROLE_BRANCHES, name);
    if (role.kind)
        return is_listed(finder->config, "not_cpus", role.owner->name) ? (SpRole){0} : role;

    const char *joint = strstr(name, "::");
    const char *requestor = joint ? joint + strlen("::") : "total";
    g_autofree char *stem = joint ? g_strndup(name, (size_t)(joint - name)) : g_strdup(name);
    role = find_role(finder, "cache", SP_ROLE_MISSES, SP_ROLE_ACCESSES, stem);
    if (!role.kind || role.owner->level == SP_LEVEL_OTHER)
        return (SpRole){0};
    role.rank = g_str_equal(requestor, "total") ? RANK_TOTAL : RANK_REQUESTOR;
    role.counts = role.rank == RANK_TOTAL || is_listed(finder->config, "cpu_requestors", requestor);
    return role;
}

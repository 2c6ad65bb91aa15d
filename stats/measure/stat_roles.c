#include "stats/measure/stat_roles.h"

#include "jobs/cpus.h"
#include "stats/measure/stat_glob.h"
#include "stats/measure/stat_kind.h"
#include "stats/measure/stat_names.h"
#include "util/intern.h"
#include "util/number.h"

static const char *const built_in_roles[SP_BUILT_IN_ROLES] = {
    [SP_ROLE_NONE] = "",
    [SP_ROLE_TICKS] = "ticks",
    [SP_ROLE_FINAL_TICK] = "final_tick",
    [SP_ROLE_ALL_INSTS] = "all_insts",
    [SP_ROLE_ALL_OPS] = "all_ops",
    [SP_ROLE_INSTS] = "insts",
    [SP_ROLE_CYCLES] = "cycles",
    [SP_ROLE_VM_EXITS] = "vm_exits",
    [SP_ROLE_SLEEP] = "sleep",
    [SP_ROLE_IDLE] = "idle",
    [SP_ROLE_CLOCK] = "clock",
    [SP_ROLE_PRINTED_IPC] = "printed_ipc",
    [SP_ROLE_PRINTED_CPI] = "printed_cpi",
    [SP_ROLE_BRANCH_MISSES] = "branch_misses",
    [SP_ROLE_BRANCHES] = "branches",
    [SP_ROLE_WIDTHS] = "widths",
    [SP_ROLE_MISSES] = "misses",
    [SP_ROLE_ACCESSES] = "accesses",
    [SP_ROLE_TAGS] = "tags",
    [SP_ROLE_BYTES_READ] = "bytes_read",
    [SP_ROLE_BYTES_WRITTEN] = "bytes_written",
    [SP_ROLE_GPU_TICKS] = "gpu_ticks",
};

typedef enum {
    SECTION_GLOBAL,
    SECTION_OWNED,
    SECTION_CORE, /* owned by something that is named just cpu0, cpu1 and so on */
    SECTION_CACHE,
    SECTION_WIDTHS,
    SECTIONS,
} Section;

/* A cache's total counts only where it has no shares. */
enum {
    RANK_SHARE,
    RANK_TOTAL,
};

/* One ending of a name that gives a role. */
typedef struct {
    SpRoleId role;
    Section section;
    guint rank;
    guint n_parts;
    char *stem;          /* simplified */
    const char *element; /* a glob; "" for none */
} Ending;

struct SpRoleFinder {
    const SpYamlNode *config;
    GPtrArray *learnt;
    SpStrings roles;
    GHashTable *endings; /* by key_of(), to an array of Ending */
    GHashTable *owners;  /* by name */
};

static void free_owner(void *data)
{
    SpOwner *owner = data;
    g_free(owner->name);
    g_free(owner->family);
    g_free(owner);
}

static void clear_ending(void *ending)
{
    g_free(((Ending *)ending)->stem);
}

static void free_array(void *array)
{
    g_array_unref(array);
}

SpRoleFinder *sp_role_finder_new(const SpYaml *ready)
{
    SpRoleFinder *finder = g_new0(SpRoleFinder, 1);
    finder->config = sp_yaml_root(ready);
    finder->learnt = g_ptr_array_new();
    finder->endings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_array);
    finder->owners = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_owner);
    for (size_t i = 0; i < SP_BUILT_IN_ROLES; i++)
        sp_strings_add(&finder->roles, sp_span_of(built_in_roles[i]));
    return finder;
}

void sp_role_finder_free(SpRoleFinder *finder)
{
    g_ptr_array_unref(finder->learnt);
    sp_strings_clear(&finder->roles);
    g_hash_table_unref(finder->endings);
    g_hash_table_unref(finder->owners);
    g_free(finder);
}

/* In lower case and without "_", so that one ending serves before and after v21. */
static char *simplify(SpSpan text)
{
    GString *simple = g_string_sized_new(text.length);
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] != '_')
            g_string_append_c(simple, g_ascii_tolower(text.data[i]));
    }
    return g_string_free(simple, false);
}

/* The last `count` parts of a stem, or all of it if it has no more. */
static SpSpan last_parts(SpSpan stem, guint count)
{
    size_t start = stem.length;
    while (start > 0 && (stem.data[start - 1] != '.' || --count > 0))
        start--;
    return sp_span_skip(stem, start);
}

/* The last part of a stem, without its number. */
static char *key_of(SpSpan stem)
{
    SpSpan part = last_parts(stem, 1);
    while (part.length && strchr("0123456789*", part.data[part.length - 1]))
        part.length--;
    return simplify(part);
}

static void add_ending(SpRoleFinder *finder, Ending ending, const char *text)
{
    SpSpan stem = sp_stat_stem(text);
    ending.stem = simplify(stem);
    ending.element = sp_stat_element(text);
    ending.n_parts = 1;
    for (size_t i = 0; i < stem.length; i++)
        ending.n_parts += stem.data[i] == '.';

    g_autofree char *key = key_of(stem);
    GArray *endings = g_hash_table_lookup(finder->endings, key);
    if (!endings) {
        endings = g_array_new(false, false, sizeof(Ending));
        g_array_set_clear_func(endings, clear_ending);
        g_hash_table_insert(finder->endings, g_steal_pointer(&key), endings);
    }
    g_array_append_val(endings, ending);
}

void sp_role_finder_learn(SpRoleFinder *finder, const SpYamlNode *roles)
{
    static const char *const sections[SECTIONS] = {"global", "owned", "core", "cache", "widths"};
    if (g_ptr_array_find(finder->learnt, roles, NULL))
        return;
    g_ptr_array_add(finder->learnt, (void *)roles);
    for (Section section = 0; section < SECTIONS; section++) {
        const SpYamlNode *map = sp_yaml_get(roles, sections[section]);
        for (guint i = 0; map && i < map->count; i++) {
            SpRoleId role = sp_strings_add(&finder->roles, sp_span_of(map->keys[i]->text));
            for (guint rank = 0; rank < map->items[i]->count; rank++)
                add_ending(finder, (Ending){.role = role, .section = section, .rank = rank},
                           map->items[i]->items[rank]->text);
        }
    }
}

SpRoleId sp_role_named(const SpRoleFinder *finder, const char *name)
{
    uint32_t id = sp_strings_find(&finder->roles, sp_span_of(name));
    return id == SP_NO_INDEX ? SP_ROLE_NONE : id;
}

static bool is_listed(const SpRoleFinder *finder, const char *map, const char *key,
                      const char *name)
{
    return sp_stat_config_match(sp_yaml_get(sp_yaml_get(finder->config, map), key), name) >= 0;
}

static SpCacheLevel level_of(const SpRoleFinder *finder, const char *lower_name)
{
    static const char *const keys[] = {
        [SP_LEVEL_OTHER] = "other",   [SP_LEVEL_L1D] = "l1d", [SP_LEVEL_L1I] = "l1i",
        [SP_LEVEL_MIDDLE] = "middle", [SP_LEVEL_L2] = "l2",   [SP_LEVEL_L3] = "l3",
    };
    const SpYamlNode *rules = sp_yaml_get(finder->config, "levels");
    for (guint i = 0; i < rules->count; i++) {
        for (SpCacheLevel level = 0; level < G_N_ELEMENTS(keys); level++) {
            const SpYamlNode *globs = sp_yaml_get(rules->items[i], keys[level]);
            if (globs && sp_stat_config_match(globs, lower_name) >= 0)
                return level;
        }
    }
    return SP_LEVEL_OTHER;
}

/* Parts a name into its family and its last index. The 2 of "l2" is no index. */
static void split_indexes(SpOwner *owner)
{
    g_auto(GStrv) parts = g_strsplit(owner->name, ".", -1);
    for (char **part = parts; *part; part++) {
        size_t length = strlen(*part);
        while (length && g_ascii_isdigit((*part)[length - 1]))
            length--;
        length += length == 1 && g_ascii_tolower(**part) == 'l' && (*part)[1];
        if ((*part)[length] && (part != parts || !part[1] || g_str_has_prefix(*part, "cpu")))
            sp_parse_u64(sp_span_of(*part + length), &owner->number);
        (*part)[length] = '\0';
    }
    owner->family = g_strjoinv(".", parts);

    /* With two switches in a run, the CPUs of the second are switch_cpus_1, or _10, _11... */
    static const char second[] = ".switch_cpus_1";
    const char *found = strstr(owner->name, second);
    if (found)
        owner->number = sp_cpu_number(NULL, found + strlen(second));
}

const SpOwner *sp_owner_named(SpRoleFinder *finder, SpSpan text)
{
    g_autofree char *name = g_strndup(text.data, text.length);
    SpOwner *owner = g_hash_table_lookup(finder->owners, name);
    if (owner)
        return owner;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const char *dot = strrchr(lower, '.');
    bool is_place_in_list = dot && g_ascii_isdigit(dot[1]); /* as in DRAMsim3's JSON */
    owner = g_new(SpOwner, 1);
    *owner = (SpOwner){
        .name = g_steal_pointer(&name),
        .is_ignored = is_listed(finder, "owners", "ignored", lower) || is_place_in_list,
        .named_like_cpu = is_listed(finder, "owners", "cpus", lower),
        .switched = is_listed(finder, "owners", "switched_cpus", lower),
        .level = level_of(finder, lower),
        .is_private = is_listed(finder, "owners", "private_caches", lower),
        .may_lack_hits = is_listed(finder, "owners", "caches_without_hits", lower),
    };
    owner->is_private |= owner->level == SP_LEVEL_L1D || owner->level == SP_LEVEL_L1I;
    split_indexes(owner);
    g_hash_table_insert(finder->owners, owner->name, owner);
    return owner;
}

SpSpan sp_owner_system(const SpOwner *owner)
{
    const char *dot = strchr(owner->name, '.');
    bool is_a_cpus = g_str_has_prefix(owner->name, "cpu"); /* as ChampSim names them */
    return sp_span_between(owner->name, dot && !is_a_cpus ? dot : owner->name);
}

/* As ChampSim names them. */
static bool is_bare_cpu(SpSpan name)
{
    uint64_t number;
    return sp_span_starts_with(name, "cpu") &&
           sp_parse_u64(sp_span_skip(name, strlen("cpu")), &number);
}

/* A requestor is named like its CPU, without the system and with a port: cpu1.mmu.dtb.walker. */
static const SpOwner *find_requestor(SpRoleFinder *finder, const SpOwner *cache, const char *share)
{
    if (is_bare_cpu(sp_span_of(share)) && !strchr(cache->name, '.'))
        return sp_owner_named(finder, sp_span_of(share));
    SpSpan system = sp_owner_system(cache);
    g_autoptr(GString) name = g_string_new_len(system.data, (gssize)system.length);
    g_auto(GStrv) parts = g_strsplit(share + (*share == '.'), ".", -1);
    for (char **part = parts; *part; part++) {
        if (is_listed(finder, "requestors", "ports", *part))
            return sp_owner_named(finder, sp_span_of(name->str));
        g_string_append_printf(name, ".%s", *part);
    }
    return NULL;
}

static bool has_ending(const char *name, const Ending *ending)
{
    SpSpan stem = sp_stat_stem(name);
    SpSpan tail = last_parts(stem, ending->n_parts);
    if ((tail.length == stem.length) != (ending->section == SECTION_GLOBAL))
        return false;
    if (ending->section == SECTION_CORE && !is_bare_cpu(sp_span_between(name, tail.data - 1)))
        return false;
    g_autofree char *simple = simplify(tail);
    const char *element = sp_stat_element(name);
    return sp_stat_glob_matches(ending->stem, simple) &&
           (ending->section == SECTION_CACHE ||
            (!*element == !*ending->element && sp_stat_glob_matches(ending->element, element)));
}

/* The longest wins, so that rename.idleCycles is not taken for a CPU's idleCycles. */
static const Ending *find_ending(const SpRoleFinder *finder, const char *name)
{
    g_autofree char *key = key_of(sp_stat_stem(name));
    const GArray *endings = g_hash_table_lookup(finder->endings, key);
    const Ending *best = NULL;
    for (guint i = 0; endings && i < endings->len; i++) {
        const Ending *ending = &g_array_index(endings, Ending, i);
        if ((!best || ending->n_parts > best->n_parts) && has_ending(name, ending))
            best = ending;
    }
    return best;
}

static SpRole role_in_cache(SpRoleFinder *finder, SpRole role, const Ending *ending,
                            const char *share)
{
    if (role.owner->level == SP_LEVEL_OTHER)
        return (SpRole){0};
    role.rank = !*share || g_str_equal(share, "total") ? RANK_TOTAL : RANK_SHARE;
    role.is_prefetch = is_listed(finder, "requestors", "prefetchers", share);
    role.counts_prefetches = g_str_has_prefix(ending->stem, "overall");
    role.requestor = find_requestor(finder, role.owner, share);
    return role;
}

SpRole sp_find_role(SpRoleFinder *finder, const char *name)
{
    const Ending *ending = find_ending(finder, name);
    if (!ending)
        return (SpRole){0};
    SpRole role = {.id = ending->role, .rank = ending->rank};
    if (ending->section == SECTION_GLOBAL)
        return role;

    SpSpan tail = last_parts(sp_stat_stem(name), ending->n_parts);
    role.owner = sp_owner_named(finder, sp_span_between(name, tail.data - 1));
    if (role.owner->is_ignored)
        return (SpRole){0};
    if (ending->section == SECTION_CACHE)
        return role_in_cache(finder, role, ending, sp_stat_element(name));
    if (ending->section != SECTION_WIDTHS)
        return role;

    uint64_t bucket;
    if (!sp_parse_u64(sp_span_of(sp_stat_element(name)), &bucket) || bucket > G_MAXUINT)
        return (SpRole){0};
    role.bucket = (guint)bucket;
    return role;
}

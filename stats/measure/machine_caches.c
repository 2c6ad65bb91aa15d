#include "stats/measure/machine_caches.h"

#include "stats/measure/machine_cpus.h"

static bool is_cache(const SpPart *part)
{
    return sp_part_has(part, SP_ROLE_MISSES) || sp_part_has(part, SP_ROLE_ACCESSES) ||
           sp_part_has(part, SP_ROLE_TAGS);
}

static bool is_first_level(SpCacheLevel level)
{
    return level == SP_LEVEL_L1D || level == SP_LEVEL_L1I;
}

static SpCacheLevel deepest_level(const SpMachine *machine)
{
    SpCacheLevel deepest = SP_LEVEL_OTHER;
    for (guint i = 0; i < machine->parts->len; i++) {
        const SpPart *part = sp_machine_part(machine, i);
        if (is_cache(part))
            deepest = MAX(deepest, part->owner->level);
    }
    return deepest;
}

/* Where both have the name of one level, a shared cache lies behind the cores' own. */
static void prefer_shared(GPtrArray *caches)
{
    bool any_is_shared = false;
    for (guint i = 0; i < caches->len; i++)
        any_is_shared |= !((const SpPart *)caches->pdata[i])->owner->is_private;
    for (guint i = caches->len; any_is_shared && i-- > 0;) {
        if (((const SpPart *)caches->pdata[i])->owner->is_private)
            g_ptr_array_remove_index(caches, i);
    }
}

static GPtrArray *caches_of(const SpMachine *machine, SpCacheLevel wanted)
{
    SpCacheLevel deepest = wanted == SP_LEVEL_LAST ? deepest_level(machine) : SP_LEVEL_OTHER;
    GPtrArray *caches = g_ptr_array_new();
    for (guint i = 0; i < machine->parts->len; i++) {
        const SpPart *part = sp_machine_part(machine, i);
        if (!part->owner || part->owner->level == SP_LEVEL_OTHER || !is_cache(part))
            continue;
        SpCacheLevel level = part->owner->level;
        if (level == wanted || (level == SP_LEVEL_MIDDLE && wanted == SP_LEVEL_L2) ||
            level == deepest || (is_first_level(level) && is_first_level(deepest)))
            g_ptr_array_add(caches, (void *)part);
    }
    if (wanted == SP_LEVEL_LAST)
        prefer_shared(caches);
    return caches;
}

/* Whether two caches are of one design, like big.l2 and little.l2, but unlike cpu0.l2 and l2. */
static bool are_peers(const SpPart *a, const SpPart *b)
{
    if (is_first_level(a->owner->level) || g_str_equal(a->owner->family, b->owner->family))
        return true;
    g_auto(GStrv) x = g_strsplit(a->owner->family, ".", -1);
    g_auto(GStrv) y = g_strsplit(b->owner->family, ".", -1);
    guint depth = g_strv_length(x);
    return depth == g_strv_length(y) && g_str_equal(x[depth - 1], y[depth - 1]);
}

/* Whether a cache counts requests by CPU, under names that the machine has. */
static bool names_its_cpus(const SpMachine *machine, const SpPart *cache)
{
    for (guint i = 0; i < cache->stats->len; i++) {
        const SpOwner *requestor = sp_part_stat(cache, i)->role->requestor;
        const SpPart *cpu = requestor ? g_hash_table_lookup(machine->by_owner, requestor) : NULL;
        if (cpu && sp_part_is_cpu(cpu))
            return true;
    }
    return false;
}

static bool has_number(const GPtrArray *cpus, const SpOwner *cache)
{
    for (guint i = 0; i < cpus->len; i++) {
        const SpOwner *cpu = ((const SpPart *)cpus->pdata[i])->owner;
        if (cpu->number == cache->number &&
            sp_span_equal(sp_owner_system(cpu), sp_owner_system(cache)))
            return true;
    }
    return false;
}

static bool others_used_caches(const SpMachine *machine, GHashTable *requestors)
{
    for (guint i = 0; i < machine->parts->len; i++) {
        const SpPart *part = sp_machine_part(machine, i);
        if (sp_part_is_cpu(part) && sp_cpu_ran(part) && !sp_cpu_is_virtual(part) &&
            !g_hash_table_contains(requestors, part->owner))
            return true;
    }
    return false;
}

/* gem5 leaves out a count of zero, but a cache with misses has accesses too. */
static SpValue or_zero(SpValue value, const SpPart *cache, SpRoleId role)
{
    bool is_lost = role == SP_ROLE_ACCESSES && sp_part_has(cache, SP_ROLE_MISSES);
    return sp_value_is_absent(value) && !is_lost ? sp_value_integer(0) : value;
}

/* `cpus` is NULL if every request counts, and `requestors` holds their owners. */
static SpValue share_of(SpMachine *machine, const SpPart *cache, SpRoleId role,
                        const GPtrArray *cpus, GHashTable *requestors)
{
    if (cache->owner->may_lack_hits && role == SP_ROLE_ACCESSES &&
        sp_part_amount(cache, role) > 0 &&
        sp_part_amount(cache, role) == sp_part_amount(cache, SP_ROLE_MISSES)) {
        sp_machine_hint(machine, "%s counts no hits, so its miss rate is empty",
                        cache->owner->family);
        return SP_ABSENT;
    }
    if (cpus && names_its_cpus(machine, cache))
        return or_zero(sp_machine_read_shares(machine, cache, role, requestors), cache, role);
    if (cpus && !cache->owner->is_private) {
        sp_machine_hint(machine, "%s doesn't count each CPU's requests, so -C leaves it empty",
                        cache->owner->family);
        return SP_ABSENT;
    }
    if (cpus && !has_number(cpus, cache->owner))
        return sp_value_integer(0);
    return or_zero(sp_machine_read(machine, cache, role), cache, role);
}

SpValue sp_caches_sum(SpMachine *machine, SpCacheLevel level, SpRoleId role, const GPtrArray *cpus)
{
    g_autoptr(GPtrArray) caches = caches_of(machine, level);
    if (caches->len == 0 || (cpus && cpus->len == 0))
        return SP_ABSENT;
    g_autoptr(GHashTable) requestors = g_hash_table_new(NULL, NULL);
    for (guint i = 0; cpus && i < cpus->len; i++)
        g_hash_table_add(requestors, (void *)((const SpPart *)cpus->pdata[i])->owner);
    if (cpus && !others_used_caches(machine, requestors))
        cpus = NULL;

    const SpPart *first = caches->pdata[0];
    SpValue sum = sp_value_integer(0);
    for (guint i = 0; i < caches->len; i++) {
        const SpPart *cache = caches->pdata[i];
        if (!sp_machine_mixes_systems(machine, first, cache) && !are_peers(first, cache)) {
            sp_machine_hint(machine,
                            "both %s and %s look like the %s, so its formulas are empty there; "
                            "write a formula for the one that you mean",
                            first->owner->name, cache->owner->name,
                            level == SP_LEVEL_L2 ? "L2" : "last level");
            return SP_ABSENT;
        }
        sum = sp_value_add(sum, share_of(machine, cache, role, cpus, requestors));
    }
    return sum;
}

static bool made_requests(const SpPart *cache, const SpPart *cpu)
{
    for (guint i = 0; i < cache->stats->len; i++) {
        if (sp_part_stat(cache, i)->role->requestor == cpu->owner)
            return true;
    }
    return false;
}

/* Ruby takes atomic accesses only in the mode in which they go round the caches. */
static bool is_noncaching(SpMachine *machine, const SpPart *cpu)
{
    if (sp_machine_cpus(machine)->len == sp_machine_cores(machine)->len) /* none took turns */
        return false;
    const char *type = sp_machine_parameter(machine, cpu->owner, "type");
    if (!type || !strstr(type, "Atomic"))
        return type && strstr(type, "NonCaching");
    SpSpan system = sp_owner_system(cpu->owner);
    g_autofree char *name = g_strndup(system.data, system.length);
    const char *mode = sp_machine_parameter(machine, &(SpOwner){.name = name}, "mem_mode");
    return g_strcmp0(mode, "atomic_noncaching") == 0;
}

bool sp_cpu_bypasses_caches(SpMachine *machine, const SpPart *cpu)
{
    if (sp_cpu_is_virtual(cpu) || is_noncaching(machine, cpu))
        return true;
    bool would_be_named = false;
    for (guint i = 0; i < machine->parts->len; i++) {
        const SpPart *part = sp_machine_part(machine, i);
        if (!part->owner || part->owner->level == SP_LEVEL_OTHER)
            continue;
        if (made_requests(part, cpu))
            return false;
        would_be_named =
            would_be_named || (is_first_level(part->owner->level) && names_its_cpus(machine, part));
    }
    return would_be_named;
}

#include "stats/measure/machine.h"

#include "jobs/cpus.h"
#include "stats/measure/stat_query.h"

#define NO_RANK G_MAXUINT

static void free_part(void *data)
{
    SpPart *part = data;
    g_array_unref(part->stats);
    g_free(part);
}

static SpPart *part_of(SpMachine *machine, const SpOwner *owner)
{
    SpPart *part = g_hash_table_lookup(machine->by_owner, owner);
    if (!part) {
        part = g_new(SpPart, 1);
        *part = (SpPart){owner, g_array_new(false, false, sizeof(SpRoleStat))};
        g_ptr_array_add(machine->parts, part);
        g_hash_table_insert(machine->by_owner, (void *)owner, part);
    }
    return part;
}

SpMachine *sp_machine_new(const SpDump *dump, const SpMachineScope *scope)
{
    SpMachine *machine = g_new0(SpMachine, 1);
    machine->scope = *scope;
    machine->parts = g_ptr_array_new_with_free_func(free_part);
    machine->clocks = g_ptr_array_new();
    machine->by_owner = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(dump, i);
        const SpRole *role = &((const SpStatTag *)stat->info->tag)->role;
        bool is_extra = i + scope->n_extras >= dump->stats->len;
        if (!role->id || sp_value_is_absent(stat->value) ||
            (role->owner && (is_extra || !sp_system_owns(scope->system, stat->info->name))))
            continue;
        SpRoleStat entry = {role, stat->info->name, stat->value};
        SpPart *part = part_of(machine, role->owner);
        g_array_append_val(part->stats, entry);
        if (role->id == SP_ROLE_CLOCK)
            g_ptr_array_add(machine->clocks, part);
    }
    return machine;
}

void sp_machine_free(SpMachine *machine)
{
    if (!machine)
        return;
    g_clear_pointer(&machine->cpus, g_ptr_array_unref);
    g_clear_pointer(&machine->cores, g_ptr_array_unref);
    g_ptr_array_unref(machine->clocks);
    g_ptr_array_unref(machine->parts);
    g_hash_table_unref(machine->by_owner);
    g_free(machine);
}

static guint best_rank(const SpPart *part, SpRoleId id)
{
    guint best = NO_RANK;
    for (guint i = 0; i < part->stats->len; i++) {
        const SpRole *role = sp_part_stat(part, i)->role;
        if (role->id == id)
            best = MIN(best, role->rank);
    }
    return best;
}

bool sp_part_has(const SpPart *part, SpRoleId role)
{
    return best_rank(part, role) != NO_RANK;
}

static bool serves(const SpPart *cache, GHashTable *requestors)
{
    for (guint i = 0; i < cache->stats->len; i++) {
        if (g_hash_table_contains(requestors, sp_part_stat(cache, i)->role->requestor))
            return true;
    }
    return false;
}

static bool is_wanted(const SpPart *part, const SpRole *role, GHashTable *requestors)
{
    if (role->is_prefetch)
        return role->counts_prefetches && (!requestors || serves(part, requestors));
    return !requestors || g_hash_table_contains(requestors, role->requestor);
}

static SpValue add_up(const SpPart *part, SpRoleId id, GHashTable *requestors, GPtrArray *sources)
{
    guint rank = best_rank(part, id);
    SpValue sum = rank == NO_RANK ? SP_ABSENT : sp_value_integer(0);
    for (guint i = 0; rank != NO_RANK && i < part->stats->len; i++) {
        const SpRoleStat *stat = sp_part_stat(part, i);
        if (stat->role->id != id || stat->role->rank != rank ||
            !is_wanted(part, stat->role, requestors))
            continue;
        sum = sp_value_add(sum, stat->value);
        if (sources)
            g_ptr_array_add(sources, (char *)stat->name);
    }
    return sum;
}

double sp_part_amount(const SpPart *part, SpRoleId role)
{
    SpValue sum = add_up(part, role, NULL, NULL);
    return sp_value_is_absent(sum) ? 0 : sp_value_to_double(sum);
}

SpValue sp_machine_read(SpMachine *machine, const SpPart *part, SpRoleId role)
{
    return add_up(part, role, NULL, machine->sources);
}

SpValue sp_machine_read_shares(SpMachine *machine, const SpPart *part, SpRoleId role,
                               GHashTable *requestors)
{
    return add_up(part, role, requestors, machine->sources);
}

SpValue sp_machine_read_all(SpMachine *machine, SpRoleId role)
{
    guint rank = NO_RANK;
    for (guint i = 0; i < machine->parts->len; i++)
        rank = MIN(rank, best_rank(sp_machine_part(machine, i), role));
    if (rank == NO_RANK)
        return SP_ABSENT;

    SpValue sum = sp_value_integer(0);
    for (guint i = 0; i < machine->parts->len; i++) {
        const SpPart *part = sp_machine_part(machine, i);
        if (best_rank(part, role) == rank)
            sum = sp_value_add(sum, sp_machine_read(machine, part, role));
    }
    return sum;
}

const char *sp_machine_parameter(SpMachine *machine, const SpOwner *owner, const char *key)
{
    SpLazyConfig *lazy = machine->scope.config;
    if (lazy && !lazy->config && lazy->path)
        lazy->config = lazy->loaded = sp_config_load(g_steal_pointer(&lazy->path), NULL);
    if (!lazy || !lazy->config)
        return NULL;

    g_autofree char *name = g_strconcat(owner->name, ".", key, NULL);
    for (size_t i = 0; i < lazy->config->count; i++) {
        if (g_str_equal(lazy->config->parameters[i].name, name))
            return lazy->config->parameters[i].value;
    }
    return NULL;
}

bool sp_machine_mixes_systems(SpMachine *machine, const SpPart *a, const SpPart *b)
{
    bool is_in_order = strcmp(a->owner->name, b->owner->name) < 0;
    SpSpan first = sp_owner_system((is_in_order ? a : b)->owner);
    SpSpan second = sp_owner_system((is_in_order ? b : a)->owner);
    if (sp_span_equal(first, second))
        return false;
    sp_machine_hint(
        machine,
        "the ready formulas add up the systems '%.*s' and '%.*s'; choose one with --system",
        SP_SPAN_EXCERPT(first), SP_SPAN_EXCERPT(second));
    return true;
}

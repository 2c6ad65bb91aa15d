#include "stats/measure/quantities.h"

#include <math.h>

#include "stats/measure/formula.h"
#include "stats/measure/machine_caches.h"
#include "stats/measure/machine_cpus.h"

struct SpQuantityRule {
    const char *name;
    SpValue (*answer)(SpMachine *machine, const SpQuantity *quantity);
    SpRoleId role;
    SpCacheLevel level;
};

typedef bool (*CpuTest)(SpMachine *machine, const SpPart *cpu);

static SpValue sum_over_some(SpMachine *machine, CpuTest test, SpRoleId role)
{
    const GPtrArray *cpus = sp_machine_cpus(machine);
    g_autoptr(GPtrArray) passing = g_ptr_array_new();
    for (guint i = 0; i < cpus->len; i++) {
        if (test(machine, cpus->pdata[i]))
            g_ptr_array_add(passing, cpus->pdata[i]);
    }
    return sp_cpus_sum(machine, passing, role);
}

static SpValue of_all(SpMachine *machine, const SpQuantity *quantity)
{
    return sp_machine_read_all(machine, quantity->role);
}

static SpValue insts(SpMachine *machine, G_GNUC_UNUSED const SpQuantity *quantity)
{
    return sp_machine_insts(machine);
}

/* An IPC of 0 would pass for a measurement, where nothing was measured. */
static SpValue timed_insts(SpMachine *machine, G_GNUC_UNUSED const SpQuantity *quantity)
{
    SpValue count = sp_machine_insts(machine);
    return sp_value_to_double(count) > 0 ? count : SP_ABSENT;
}

static SpValue cycles(SpMachine *machine, G_GNUC_UNUSED const SpQuantity *quantity)
{
    return sp_machine_cycles(machine);
}

static SpValue of_only_cpu(SpMachine *machine, const SpQuantity *quantity)
{
    const GPtrArray *cpus = sp_machine_cpus(machine);
    const SpPart *cpu = cpus->len == 1 ? cpus->pdata[0] : NULL;
    if (!cpu || sp_cpu_is_virtual(cpu) || !sp_cpu_ran(cpu) ||
        !(sp_part_amount(cpu, quantity->role) > 0))
        return SP_ABSENT;
    bool slept_beside_others =
        sp_machine_has_several_cores(machine) &&
        sp_value_to_double(sp_machine_cycles(machine)) > sp_part_amount(cpu, SP_ROLE_CYCLES);
    if (slept_beside_others)
        return SP_ABSENT;
    return sp_machine_read(machine, cpu, quantity->role);
}

static bool uses_caches(SpMachine *machine, const SpPart *cpu)
{
    return !sp_cpu_bypasses_caches(machine, cpu);
}

static SpValue of_cache_users(SpMachine *machine, const SpQuantity *quantity)
{
    return sum_over_some(machine, uses_caches, quantity->role);
}

static SpValue of_caches(SpMachine *machine, const SpQuantity *quantity)
{
    const GPtrArray *cpus = machine->scope.cpu_numbers ? sp_machine_cpus(machine) : NULL;
    return sp_caches_sum(machine, quantity->rule->level, quantity->role, cpus);
}

static bool has_predictor(G_GNUC_UNUSED SpMachine *machine, const SpPart *cpu)
{
    return sp_part_has(cpu, SP_ROLE_BRANCH_MISSES);
}

static SpValue of_predictors(SpMachine *machine, const SpQuantity *quantity)
{
    return sum_over_some(machine, has_predictor, quantity->role);
}

/* Where only the conditional branches are counted, the misses of all kinds can outnumber them. */
static SpValue branches(SpMachine *machine, const SpQuantity *quantity)
{
    SpValue count = of_predictors(machine, quantity);
    if (sp_value_compare(count, sum_over_some(machine, has_predictor, SP_ROLE_BRANCH_MISSES)) >= 0)
        return count;
    sp_machine_hint(machine, "branch_miss_rate is empty where a run counts fewer branches than "
                             "mispredictions");
    return SP_ABSENT;
}

static SpValue memory_bytes(SpMachine *machine, G_GNUC_UNUSED const SpQuantity *quantity)
{
    SpValue read = sp_machine_read_all(machine, SP_ROLE_BYTES_READ);
    SpValue written = sp_machine_read_all(machine, SP_ROLE_BYTES_WRITTEN);
    if (sp_value_is_absent(read) || sp_value_is_absent(written))
        return sp_term_apply(SP_TERM_DEFAULT, read, written);
    return sp_value_add(read, written);
}

static SpValue largest(SpMachine *machine, const SpQuantity *quantity)
{
    SpValue most = SP_ABSENT;
    for (guint i = 0; i < machine->parts->len; i++) {
        SpValue value = sp_machine_read(machine, sp_machine_part(machine, i), quantity->role);
        if (sp_value_is_absent(most) || sp_value_compare(value, most) > 0)
            most = value;
    }
    return most;
}

/* The stack of the busiest core. For the rest of the time that passed, that one was idle. */
static SpValue part_of_stack(SpMachine *machine, const SpQuantity *quantity)
{
    GPtrArray *sources = g_steal_pointer(&machine->sources);
    double rest = sp_value_to_double(sp_machine_cycles(machine));
    machine->sources = sources;
    if (!(rest > 0))
        return SP_ABSENT;
    SpCpiStack stack;
    if (!sp_cpi_stack(quantity->models, machine, sp_machine_busiest_core(machine), quantity->part,
                      &stack)) {
        sp_machine_hint(machine, "the CPI stack is empty where a CPU has the stats of none of "
                                 "gem5's O3, Minor and simple models");
        return SP_ABSENT;
    }
    for (SpCpiPart part = 0; part < SP_CPI_PARTS; part++)
        rest -= stack.cycles[part];
    stack.cycles[SP_CPI_IDLE] += fmax(rest, 0);
    if (stack.is_estimate[quantity->part])
        sp_machine_hint(machine,
                        "the stalls in the CPI stack are estimates, as the %s CPU doesn't count "
                        "them by cause",
                        stack.model);
    return sp_value_real(stack.cycles[quantity->part]);
}

static const SpQuantityRule rules[] = {
    {"insts", insts, SP_ROLE_INSTS, SP_LEVEL_OTHER},
    {"timed_insts", timed_insts, SP_ROLE_INSTS, SP_LEVEL_OTHER},
    {"cached_insts", of_cache_users, SP_ROLE_INSTS, SP_LEVEL_OTHER},
    {"predicted_insts", of_predictors, SP_ROLE_INSTS, SP_LEVEL_OTHER},
    {"cycles", cycles, SP_ROLE_CYCLES, SP_LEVEL_OTHER},
    {"printed_ipc", of_only_cpu, SP_ROLE_PRINTED_IPC, SP_LEVEL_OTHER},
    {"printed_cpi", of_only_cpu, SP_ROLE_PRINTED_CPI, SP_LEVEL_OTHER},
    {"branch_misses", of_predictors, SP_ROLE_BRANCH_MISSES, SP_LEVEL_OTHER},
    {"branches", branches, SP_ROLE_BRANCHES, SP_LEVEL_OTHER},
    {"l1d_misses", of_caches, SP_ROLE_MISSES, SP_LEVEL_L1D},
    {"l1d_accesses", of_caches, SP_ROLE_ACCESSES, SP_LEVEL_L1D},
    {"l1i_misses", of_caches, SP_ROLE_MISSES, SP_LEVEL_L1I},
    {"l1i_accesses", of_caches, SP_ROLE_ACCESSES, SP_LEVEL_L1I},
    {"l2_misses", of_caches, SP_ROLE_MISSES, SP_LEVEL_L2},
    {"l2_accesses", of_caches, SP_ROLE_ACCESSES, SP_LEVEL_L2},
    {"llc_misses", of_caches, SP_ROLE_MISSES, SP_LEVEL_LAST},
    {"llc_accesses", of_caches, SP_ROLE_ACCESSES, SP_LEVEL_LAST},
    {"memory_bytes", memory_bytes, SP_ROLE_BYTES_READ, SP_LEVEL_OTHER},
    {"gpu_ticks", largest, SP_ROLE_GPU_TICKS, SP_LEVEL_OTHER},
};

SpQuantity sp_quantity_named(const SpRoleFinder *finder, const char *name)
{
    static const SpQuantityRule of_role = {.answer = of_all};
    static const SpQuantityRule of_stack = {.answer = part_of_stack};
    SpQuantity quantity = {
        .rule = &of_role,
        .role = sp_role_named(finder, name),
        .part = sp_cpi_part_named(name),
    };
    if (g_str_has_prefix(name, "printed_"))
        quantity.kind = SP_KIND_RATIO;
    else if (g_str_equal(name, "frequency"))
        quantity.kind = SP_KIND_CONSTANT;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (g_str_equal(rules[i].name, name)) {
            quantity.rule = &rules[i];
            quantity.role = rules[i].role;
        }
    }
    if (quantity.part != SP_CPI_PARTS)
        quantity.rule = &of_stack;
    g_assert(quantity.role || quantity.rule == &of_stack);
    return quantity;
}

bool sp_quantity_follows_cpus(const SpQuantity *quantity)
{
    const SpQuantityRule *rule = quantity->rule;
    return rule->answer != of_all && rule->answer != memory_bytes && rule->answer != largest;
}

SpValue sp_machine_quantity(SpMachine *machine, const SpQuantity *quantity)
{
    return quantity->rule->answer(machine, quantity);
}

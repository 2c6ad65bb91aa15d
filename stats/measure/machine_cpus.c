#include "stats/measure/machine_cpus.h"

#include <math.h>

#include "jobs/cpus.h"
#include "stats/measure/formula.h"

/* A CPU counts a cycle or two more or less than the time that it ran for. */
#define SLACK_CYCLES 2
#define SLACK_SHARE 0.001

bool sp_part_is_cpu(const SpPart *part)
{
    return part->owner && (sp_part_has(part, SP_ROLE_CYCLES) ||
                           (part->owner->named_like_cpu && sp_part_has(part, SP_ROLE_INSTS)));
}

static bool is_positive(const SpPart *part, SpRoleId role)
{
    return sp_part_amount(part, role) > 0;
}

bool sp_cpu_ran(const SpPart *cpu)
{
    return is_positive(cpu, SP_ROLE_INSTS) || is_positive(cpu, SP_ROLE_VM_EXITS) ||
           (!sp_part_has(cpu, SP_ROLE_INSTS) && is_positive(cpu, SP_ROLE_CYCLES));
}

bool sp_cpu_is_virtual(const SpPart *cpu)
{
    return sp_cpu_ran(cpu) &&
           (sp_part_has(cpu, SP_ROLE_VM_EXITS) || !is_positive(cpu, SP_ROLE_CYCLES));
}

static GPtrArray *chosen_cpus(SpMachine *machine)
{
    const GArray *wanted = machine->scope.cpu_numbers;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint64_t));
    GPtrArray *cpus = g_ptr_array_new();
    for (guint i = 0; i < machine->parts->len; i++) {
        const SpPart *part = sp_machine_part(machine, i);
        if (sp_part_is_cpu(part) && (!wanted || sp_cpu_list_has(wanted, part->owner->number))) {
            g_ptr_array_add(cpus, (void *)part);
            g_array_append_val(found, part->owner->number);
        }
    }
    for (guint i = 0; wanted && i < wanted->len; i++) {
        uint64_t number = g_array_index(wanted, uint64_t, i);
        if (!sp_cpu_list_has(found, number)) {
            sp_machine_hint(
                machine, "the ready formulas are empty where a run has no CPU %" G_GUINT64_FORMAT,
                number);
            g_ptr_array_set_size(cpus, 0);
            break;
        }
    }
    return cpus;
}

const GPtrArray *sp_machine_cpus(SpMachine *machine)
{
    if (machine->cpus)
        return machine->cpus;
    g_autoptr(GPtrArray) chosen = chosen_cpus(machine);
    g_autoptr(GPtrArray) committing = g_ptr_array_new();
    for (guint i = 0; i < chosen->len; i++) {
        if (is_positive(chosen->pdata[i], SP_ROLE_INSTS))
            g_ptr_array_add(committing, chosen->pdata[i]);
    }
    machine->cpus = g_ptr_array_ref(committing->len ? committing : chosen);
    for (guint i = 1; i < machine->cpus->len; i++)
        sp_machine_mixes_systems(machine, machine->cpus->pdata[0], machine->cpus->pdata[i]);
    return machine->cpus;
}

/* NaN if the dump doesn't say. */
static double ticks_of(const SpMachine *machine)
{
    const SpPart *whole = g_hash_table_lookup(machine->by_owner, NULL);
    return whole && sp_part_has(whole, SP_ROLE_TICKS) ? sp_part_amount(whole, SP_ROLE_TICKS) : NAN;
}

static double cycles_with_sleep(const SpPart *cpu)
{
    return sp_part_amount(cpu, SP_ROLE_CYCLES) + sp_part_amount(cpu, SP_ROLE_SLEEP);
}

/* How likely a clock domain is to be a CPU's own; 0 if it can't be. One that is nearer in the tree
 * of objects wins, then one that makes the CPU's cycles fill the dump, then a telling name. */
static size_t likelihood(const SpOwner *domain, const SpOwner *cpu, bool fills_the_dump)
{
    const char *dot = strrchr(domain->name, '.');
    size_t length = dot ? (size_t)(dot - domain->name) : 0;
    if (!dot || strncmp(cpu->name, domain->name, length) != 0 || !strchr(".", cpu->name[length]))
        return fills_the_dump;
    bool is_for_cpus = strstr(dot, "cpu") || strstr(dot, "core");
    bool is_default = g_str_equal(dot, ".clk_domain");
    size_t by_name = is_for_cpus ? 2 + (domain->number == cpu->number) : is_default;
    return 8 * length + (fills_the_dump ? 4 + by_name : by_name);
}

double sp_cpu_period(SpMachine *machine, const SpPart *cpu)
{
    double ticks = ticks_of(machine);
    double counted = sp_part_amount(cpu, SP_ROLE_CYCLES);
    double with_sleep = cycles_with_sleep(cpu);
    double best = NAN;
    size_t best_score = 0;
    for (guint i = 0; i < machine->clocks->len; i++) {
        const SpPart *domain = machine->clocks->pdata[i];
        double period = sp_part_amount(domain, SP_ROLE_CLOCK);
        double slack = SLACK_SHARE * ticks + SLACK_CYCLES * period;
        if (!(period > 0) || counted * period > ticks + slack)
            continue;
        size_t score =
            likelihood(domain->owner, cpu->owner, fabs(with_sleep * period - ticks) <= slack);
        if (score > best_score) {
            best = period;
            best_score = score;
        }
    }
    return best;
}

/* Whether the two shortest spans of any CPU don't fit into the dump one after the other. */
static bool all_overlapped(SpMachine *machine, const GPtrArray *cpus)
{
    double shortest = INFINITY;
    double next = INFINITY;
    for (guint i = 0; i < cpus->len; i++) {
        double span = cycles_with_sleep(cpus->pdata[i]) * sp_cpu_period(machine, cpus->pdata[i]);
        if (isnan(span))
            return false;
        next = fmin(next, fmax(shortest, span));
        shortest = fmin(shortest, span);
    }
    return shortest + next > 1.01 * ticks_of(machine);
}

/* What tells which core a CPU is on. */
typedef struct {
    const SpPart *cpu;
    uint64_t id;
    bool is_switched_in;
    bool is_settled; /* by more than the absence of a telling name */
} Seat;

/* gem5 lets a CPU take over only from one with the same cpu_id. */
static Seat seat_of(SpMachine *machine, const SpPart *cpu)
{
    Seat seat = {cpu, cpu->owner->number, cpu->owner->switched, cpu->owner->switched};
    const char *switched_out = sp_machine_parameter(machine, cpu->owner, "switched_out");
    if (!switched_out)
        return seat;
    const char *id = sp_machine_parameter(machine, cpu->owner, "cpu_id");
    uint64_t number;
    if (id && sp_parse_u64(sp_span_of(id), &number))
        seat.id = number;
    seat.is_switched_in = g_ascii_strcasecmp(switched_out, "true") == 0;
    seat.is_settled = true;
    return seat;
}

static bool in_one_system(const Seat *a, const Seat *b)
{
    return sp_span_equal(sp_owner_system(a->cpu->owner), sp_owner_system(b->cpu->owner));
}

static bool took_turns(const Seat *a, const Seat *b)
{
    return (a->is_switched_in || b->is_switched_in) && a->id == b->id && in_one_system(a, b);
}

/* CPUs of two families may be big and little cores, or one may have taken over from the other. */
static bool is_in_doubt(SpMachine *machine, const Seat *a, const Seat *b)
{
    if (a->is_settled || b->is_settled || !in_one_system(a, b) ||
        g_str_equal(a->cpu->owner->family, b->cpu->owner->family))
        return false;
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, (void *)a->cpu);
    g_ptr_array_add(both, (void *)b->cpu);
    if (all_overlapped(machine, both))
        return false;
    sp_machine_hint(machine,
                    "cycles, ipc and cpi are empty where %s and %s both ran and there is no "
                    "config.ini to say whether they took turns",
                    a->cpu->owner->family, b->cpu->owner->family);
    return true;
}

static void free_core(void *core)
{
    g_ptr_array_unref(core);
}

/* There are no cores if that can't be settled. */
const GPtrArray *sp_machine_cores(SpMachine *machine)
{
    if (machine->cores)
        return machine->cores;
    GPtrArray *cores = machine->cores = g_ptr_array_new_with_free_func(free_core);
    const GPtrArray *cpus = sp_machine_cpus(machine);
    bool are_parallel = cpus->len < 2 || all_overlapped(machine, cpus);
    g_autofree Seat *firsts = g_new0(Seat, cpus->len + 1); /* of each core */

    for (guint i = 0; i < cpus->len; i++) {
        Seat seat = are_parallel ? (Seat){.cpu = cpus->pdata[i]} : seat_of(machine, cpus->pdata[i]);
        if (!are_parallel && i > 0 && is_in_doubt(machine, &firsts[0], &seat)) {
            g_ptr_array_set_size(cores, 0);
            break;
        }
        guint core = 0;
        while (core < cores->len && !took_turns(&firsts[core], &seat))
            core++;
        if (core == cores->len) {
            firsts[core] = seat;
            g_ptr_array_add(cores, g_ptr_array_new());
        }
        g_ptr_array_add(cores->pdata[core], (void *)seat.cpu);
    }
    return cores;
}

static double amount_of_core(const GPtrArray *core, SpRoleId role)
{
    double sum = 0;
    for (guint i = 0; i < core->len; i++)
        sum += sp_part_amount(core->pdata[i], role);
    return sum;
}

const GPtrArray *sp_machine_busiest_core(SpMachine *machine)
{
    const GPtrArray *cores = sp_machine_cores(machine);
    const GPtrArray *busiest = NULL;
    double longest = 0;
    for (guint i = 0; i < cores->len; i++) {
        const GPtrArray *core = cores->pdata[i];
        double cycles = amount_of_core(core, SP_ROLE_CYCLES) - amount_of_core(core, SP_ROLE_IDLE);
        double time = cycles * fmax(sp_cpu_period(machine, core->pdata[0]), 1);
        if (!busiest || time > longest) {
            busiest = core;
            longest = time;
        }
    }
    return busiest;
}

SpValue sp_cpus_sum(SpMachine *machine, const GPtrArray *cpus, SpRoleId role)
{
    SpValue sum = cpus->len ? sp_value_integer(0) : SP_ABSENT;
    for (guint i = 0; i < cpus->len; i++)
        sum = sp_value_add(sum, sp_machine_read(machine, cpus->pdata[i], role));
    return sum;
}

static bool any_is_virtual(const GPtrArray *parts)
{
    for (guint i = 0; i < parts->len; i++) {
        if (sp_part_is_cpu(parts->pdata[i]) && sp_cpu_is_virtual(parts->pdata[i]))
            return true;
    }
    return false;
}

bool sp_machine_ran_virtually(const SpMachine *machine)
{
    return any_is_virtual(machine->parts);
}

SpValue sp_machine_insts(SpMachine *machine)
{
    const GPtrArray *cpus = sp_machine_cpus(machine);
    SpValue insts = sp_cpus_sum(machine, cpus, SP_ROLE_INSTS);
    bool went_uncounted = !(sp_value_to_double(insts) > 0) && any_is_virtual(cpus);
    return went_uncounted ? SP_ABSENT : insts;
}

/* Several cores may each have slept, or have run one after the other. */
static SpValue time_that_passed(SpMachine *machine, const GPtrArray *cores, SpValue most)
{
    double longest = 0;
    bool any_slept = false;
    for (guint i = 0; i < cores->len; i++) {
        double sleep = amount_of_core(cores->pdata[i], SP_ROLE_SLEEP);
        longest = fmax(longest, amount_of_core(cores->pdata[i], SP_ROLE_CYCLES) + sleep);
        any_slept |= sleep > 0;
    }
    /* The ticks are more exact, unless they cover the work of CPUs that aren't counted here. */
    const SpPart *busiest = sp_machine_busiest_core(machine)->pdata[0];
    double elapsed = ticks_of(machine) / sp_cpu_period(machine, busiest);
    bool covers_others =
        sp_machine_ran_virtually(machine) || (machine->scope.cpu_numbers && !any_slept);
    double cycles = covers_others || isnan(elapsed) ? fmin(longest, elapsed) : elapsed;

    double counted = sp_value_to_double(most);
    if (!(cycles > counted * (1 + SLACK_SHARE) + SLACK_CYCLES && cycles < (double)INT64_MAX))
        return most;
    sp_machine_read_all(machine, cycles == elapsed ? SP_ROLE_TICKS : SP_ROLE_SLEEP);
    return sp_value_integer(llround(cycles));
}

bool sp_machine_has_several_cores(SpMachine *machine)
{
    const GPtrArray *cores = sp_machine_cores(machine);
    if (cores->len != 1)
        return cores->len > 1;
    GPtrArray *core = cores->pdata[0];
    const char *family = ((const SpPart *)core->pdata[0])->owner->family;
    g_autoptr(GPtrArray) chosen = chosen_cpus(machine);
    for (guint i = 0; i < chosen->len; i++) {
        const SpPart *cpu = chosen->pdata[i];
        if (g_str_equal(cpu->owner->family, family) && !g_ptr_array_find(core, cpu, NULL))
            return true;
    }
    return false;
}

SpValue sp_machine_cycles(SpMachine *machine)
{
    if (any_is_virtual(sp_machine_cpus(machine))) {
        sp_machine_hint(machine, "cycles, ipc and cpi are empty where a CPU ran without simulating "
                                 "cycles, as a KVM CPU does");
        return SP_ABSENT;
    }
    const GPtrArray *cores = sp_machine_cores(machine);
    SpValue most = cores->len ? sp_value_integer(0) : SP_ABSENT;
    for (guint i = 0; i < cores->len; i++)
        most =
            sp_term_apply(SP_TERM_MAX, most, sp_cpus_sum(machine, cores->pdata[i], SP_ROLE_CYCLES));
    if (!sp_machine_has_several_cores(machine) || !(sp_value_to_double(most) > 0))
        return most;
    return time_that_passed(machine, cores, most);
}

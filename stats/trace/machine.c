#include "stats/trace/machine.h"

bool sp_machine_init(SpMachine *machine, const SpReadOptions *options, GError **error)
{
    *machine = (SpMachine){
        .facts.first_tick = SP_NO_TICK,
        .holes = g_array_new(false, false, sizeof(SpHole)),
        .shortest_hole = UINT64_MAX,
        .range = sp_tick_range(options),
        .interval = options->interval.value,
    };
    sp_ledger_init(&machine->ledger, &machine->code);
    sp_threads_init(&machine->threads, &machine->ledger);
    if (options->timeline)
        machine->timeline = sp_timeline_new(options->timeline, &machine->ledger);
    return sp_code_map_init(&machine->code, options, error) &&
           sp_split_parse_for_trace(options, &machine->split, error);
}

void sp_machine_clear(SpMachine *machine)
{
    sp_timeline_free(machine->timeline);
    sp_threads_clear(&machine->threads);
    sp_ledger_clear(&machine->ledger);
    sp_code_map_clear(&machine->code);
    g_array_unref(machine->holes);
}

void sp_machine_note(SpMachine *machine, const SpSite *site)
{
    SpTraceFacts *facts = &machine->facts;
    const SpOperation *operation = &site->operation;
    const SpPlace *place = &site->place;
    bool is_named = !sp_function_is_unnamed(place->function);
    facts->has_macro_ops |= operation->part == SP_PART_MACRO;
    facts->has_micro_ops |= operation->part >= SP_PART_FIRST_MICRO;
    facts->has_classes |= operation->has_class;
    facts->has_symbols |= is_named;
    facts->has_kernel_symbols |=
        is_named && place->space == SP_SPACE_KERNEL && operation->flow != SP_FLOW_TRAP_RETURN;
    facts->has_thumb |= operation->isa == SP_ISA_ARM && place->may_be_thumb;
    if (facts->isa == SP_ISA_OTHER)
        facts->isa = operation->isa;

    /* With ExecKernel alone, x86 still prints the end of a system call's instruction, and O3
     * prints those that fault. */
    facts->has_user_code |= place->space == SP_SPACE_USER && !sp_is_firmware_address(place->pc) &&
                            !place->has_faulted && operation->part <= SP_PART_FIRST_MICRO &&
                            operation->flow != SP_FLOW_SYSTEM_CALL;
    facts->hides_kernel &= place->space != SP_SPACE_KERNEL;
    machine->code.has_kernel |= place->space == SP_SPACE_KERNEL;
}

uint32_t sp_machine_owner(const SpMachine *machine, const SpThread *thread, bool in_kernel)
{
    if (machine->split == SP_SPLIT_TASK)
        return thread->stack.task->id;
    return machine->split == SP_SPLIT_MODE ? thread->cpu->index * 2 + in_kernel
                                           : thread->cpu->index;
}

static char *task_name(const SpMachine *machine, uint32_t id, uint32_t number)
{
    const GPtrArray *tasks = machine->threads.tasks;
    const char *system = ((const SpTask *)tasks->pdata[id])->system;
    bool is_among_systems = machine->threads.n_named_systems > 1;
    return g_strdup_printf("%s%s" SP_TASK_PREFIX "%u", is_among_systems ? system : "",
                           is_among_systems ? "." : "", number);
}

char *sp_machine_owner_name(const SpMachine *machine, uint32_t owner, uint32_t task_number)
{
    if (machine->split == SP_SPLIT_TASK)
        return task_name(machine, owner, task_number);
    bool is_mode = machine->split == SP_SPLIT_MODE;
    const SpCpu *cpu = machine->threads.cpus->pdata[is_mode ? owner / 2 : owner];
    return is_mode ? sp_part_name(cpu->name, owner % 2 ? "kernel" : "user") : g_strdup(cpu->name);
}

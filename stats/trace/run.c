#include "stats/trace/run.h"

#include "stats/trace/held.h"

void sp_watch_switch(const SpMachine *machine, SpThread *thread, const SpSite *site,
                     uint64_t address)
{
    SpTaskSwitch *change = &thread->task_switch;
    const SpTraits *traits = &site->operation.traits;
    bool is_routine = site->place.role == SP_ROLE_SWITCH || machine->facts.isa == SP_ISA_RISCV;
    if (is_routine && site->place.is_entry && !change->is_under_way)
        *change = (SpTaskSwitch){.is_under_way = true, .routine = site->place.function};
    if (!change->is_under_way)
        return;

    if (change->first_load)
        change->has_set_task |= traits->may_set_task;
    else if (is_routine && address && traits->writes_memory)
        sp_note_saved_register(thread->guest, &thread->stack, address);
    else if (is_routine)
        change->first_load = address;
}

static bool is_leaving_routine(const SpThread *thread)
{
    const SpStack *stack = &thread->stack;
    uint32_t depth = sp_stack_find(stack, thread->task_switch.routine, stack->depth);
    return thread->step.flow == SP_FLOW_RETURN && depth >= sp_stack_newest_linked(stack);
}

/* The task changes where the kernel itself says so, or else as the switch routine returns. */
static void continue_switch(SpThread *thread, const SpPlace *to)
{
    SpTaskSwitch *change = &thread->task_switch;
    if (!change->has_set_task && !is_leaving_routine(thread))
        return;
    if (change->first_load)
        sp_switch_to_address(thread->guest, &thread->stack, change->first_load);
    else
        sp_switch_by_guess(thread->guest, &thread->stack, to);
    *change = (SpTaskSwitch){0};
}

/* gem5 looks at the mode after an instruction has run, so a return to user mode has no symbol. */
static bool lost_its_symbol(const SpThread *thread, const SpSite *site)
{
    return site->operation.flow == SP_FLOW_TRAP_RETURN &&
           site->place.function == SP_FUNCTION_KERNEL && thread->step.space == SP_SPACE_KERNEL &&
           thread->step.flow != SP_FLOW_TRAP_RETURN && !thread->step.trapped && thread->stack.depth;
}

static SpPlace place_in_top_frame(SpMachine *machine, const SpThread *thread, const SpSite *site)
{
    SpPlace neighbour = site->place;
    neighbour.function = sp_stack_top(&thread->stack)->function;
    neighbour.start = site->place.pc;
    if (thread->meter.row != SP_NO_INDEX)
        neighbour.start =
            thread->step.pc - machine->code.instructions.rows[thread->meter.row].offset;
    SpPlace place = site->place;
    sp_code_map_move(&machine->code, &place, &neighbour);
    return place;
}

void sp_change_frame(SpMachine *machine, SpThread *thread, const SpSite *site)
{
    if (G_UNLIKELY(thread->held.exists))
        sp_release(machine, thread, &site->place);
    sp_bill(machine, thread);
    if (G_UNLIKELY(!thread->stack.task))
        sp_start_task(thread->guest, &thread->stack);
    if (G_UNLIKELY(thread->task_switch.is_under_way))
        continue_switch(thread, &site->place);

    SpPlace mended;
    const SpPlace *place = &site->place;
    if (G_UNLIKELY(lost_its_symbol(thread, site))) {
        mended = place_in_top_frame(machine, thread, site);
        place = &mended;
    }
    thread->meter.row = place->row;
    bool may_be_thumb = machine->facts.has_thumb || (thread->stack.depth == 0 && !place->role);
    if (G_UNLIKELY(may_be_thumb)) {
        thread->held = (SpHeld){true, thread->step, *place};
        thread->function = SP_NO_SYMBOL;
    } else if (!sp_stays_in_frame(thread->step, thread->function, place)) {
        sp_step_to(machine, thread, thread->step, place);
    }
}

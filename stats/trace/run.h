/* Runs a thread's lines in order: moves its stack and its task on, and counts them. When a line
 * runs, and so which time it is charged, is for the model of the CPU to say. */
#pragma once

#include "stats/trace/follow.h"
#include "stats/trace/meter.h"

/* Without ExecMacro, an instruction begins at its first micro-op. With ExecUser alone, all that is
 * printed of x86's return to user mode is its last ones. */
static inline bool sp_begins_instruction(const SpThread *thread, const SpSite *site)
{
    const SpOperation *operation = &site->operation;
    if (operation->part <= SP_PART_MACRO)
        return true;
    if (operation->part == SP_PART_FIRST_MICRO)
        return !thread->awaits_micro_ops;
    return operation->flow == SP_FLOW_TRAP_RETURN && site->place.space != thread->step.space;
}

/* For an instruction that may leave the top frame, or that is part of a switch of tasks. */
void sp_change_frame(SpMachine *machine, SpThread *thread, const SpSite *site);

/* Notes what a line of the switch routine loads or stores at `address`, which may be 0. */
void sp_watch_switch(const SpMachine *machine, SpThread *thread, const SpSite *site,
                     uint64_t address);

static inline bool sp_may_switch_tasks(const SpSite *site)
{
    return site->place.role == SP_ROLE_SWITCH || site->place.role == SP_ROLE_SWITCH_TO;
}

static inline void sp_begin_instruction(SpMachine *machine, SpThread *thread, const SpSite *site)
{
    const SpPlace *place = &site->place;
    const SpOperation *operation = &site->operation;
    if (!sp_stays_in_frame(thread->step, thread->function, place) ||
        thread->task_switch.has_set_task) {
        sp_change_frame(machine, thread, site);
    } else if (place->row != thread->meter.row) {
        sp_bill(machine, thread);
        thread->meter.row = place->row;
    }
    machine->facts.hides_micro_ops |= thread->awaits_micro_ops;
    thread->meter.unbilled.of[SP_INSTS]++;
    thread->step = (SpStep){place->pc, operation->flow, operation->isa, place->space, false};
}

/* A 32-bit Arm instruction only shows in its micro-ops that it loads the program counter. */
static inline void sp_continue_instruction(SpThread *thread, const SpOperation *operation)
{
    if (G_UNLIKELY(operation->part == SP_PART_ROM))
        thread->step.trapped = true;
    else if (thread->step.flow == SP_FLOW_NEXT || operation->flow == SP_FLOW_TRAP_RETURN)
        thread->step.flow = operation->flow;
}

/* `begins` is what sp_begins_instruction() said. */
static inline void sp_run_line(SpMachine *machine, const SpSite *site, bool begins,
                               uint64_t address)
{
    SpThread *thread = site->thread;
    const SpOperation *operation = &site->operation;
    if (begins)
        sp_begin_instruction(machine, thread, site);
    else
        sp_continue_instruction(thread, operation);

    thread->awaits_micro_ops = operation->part == SP_PART_MACRO;
    thread->meter.unbilled.of[SP_UOPS] += !thread->awaits_micro_ops;
    thread->meter.unbilled.of[SP_LOADS] += operation->loads;
    thread->meter.unbilled.of[SP_STORES] += operation->stores;
    if (G_UNLIKELY(sp_may_switch_tasks(site)))
        sp_watch_switch(machine, thread, site, address);
}

#include "stats/trace/held.h"

#include "stats/trace/follow.h"

void sp_step_to(SpMachine *machine, SpThread *thread, SpStep from, const SpPlace *to)
{
    if (machine->code.elf && from.flow == SP_FLOW_CALL && to->function != thread->function)
        sp_code_map_note_call(&machine->code, to);
    thread->meter.unbilled.of[SP_ENTRIES] += sp_follow(thread->guest, &thread->stack, from, to);
    thread->function = sp_stack_top(&thread->stack)->function;
    if (to->may_be_init && thread->function == SP_FUNCTION_INIT) {
        SpPlace place = *to;
        sp_code_map_move(
            &machine->code, &place,
            &(SpPlace){.start = to->start, .function = SP_FUNCTION_INIT, .space = to->space});
        thread->meter.row = place.row;
    }
}

/* A call that still lands in mid-symbol is one of a Thumb function with a single instruction. */
static void name_thumb_entry(SpCodeMap *code, SpHeld *held, const SpPlace *next)
{
    SpPlace *place = &held->place;
    sp_mend_thumb_entry(code, place, next);
    if (held->from.flow == SP_FLOW_CALL && place->may_be_thumb && !place->is_entry &&
        place->pc - held->from.pc > SP_MAX_THUMB_SIZE) {
        place->function = SP_FUNCTION_UNKNOWN;
        place->row = SP_NO_INDEX;
    }
}

void sp_release(SpMachine *machine, SpThread *thread, const SpPlace *next)
{
    SpHeld *held = &thread->held;
    if (!held->exists)
        return;
    held->exists = false;
    if (next && machine->facts.has_thumb)
        name_thumb_entry(&machine->code, held, next);
    thread->step.pc = held->place.pc;
    thread->meter.row = held->place.row;
    thread->function = thread->stack.depth ? sp_stack_top(&thread->stack)->function : SP_NO_SYMBOL;
    if (!sp_stays_in_frame(held->from, thread->function, &held->place))
        sp_step_to(machine, thread, held->from, &held->place);
}

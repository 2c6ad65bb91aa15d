#include "stats/trace/follow.h"

#include "stats/trace/traps.h"

/* Only instruction sets with fixed or short encodings have conditional calls and returns. */
#define MAX_SKIPPED_SIZE 4

#define MAX_UNFOLDED_TAIL_CALLS 16

/* How far control may go past the instructions that some choices of flags leave out. */
#define MAX_UNTRACED_SIZE 64

static bool is_cold(const SpMove *move, SpSymbolId function)
{
    return sp_code_map_function(move->stack->ledger->code, function)->whole != function;
}

/* With neither ExecMacro nor ExecMicro, the stp that most Arm functions start with isn't traced. */
static bool recurs(const SpMove *move)
{
    return move->to.is_entry || (move->from.isa == SP_ISA_ARM && move->to.pc < move->from.pc &&
                                 move->to.pc - move->to.start <= SP_MAX_UNTRACED_PROLOGUE);
}

bool sp_move_enter(const SpMove *move, SpLink link)
{
    const SpStack *stack = move->stack;
    bool is_inner = stack->depth && sp_move_stays(move) && !recurs(move);
    bool in_firmware = stack->depth
                           ? sp_stack_top(stack)->in_kernel
                           : sp_is_firmware_address(move->to.pc) && stack->ledger->code->has_kernel;
    sp_stack_push(move->stack,
                  (SpFrame){.function = move->to.function,
                            .link = link,
                            .from = move->from,
                            .is_inner = is_inner,
                            .in_kernel = in_firmware || move->to.space == SP_SPACE_KERNEL});
    return !is_inner;
}

bool sp_move_start_afresh(const SpMove *move)
{
    sp_park_stack(&move->guest->parked, move->stack);
    sp_stack_unwind(move->stack, 0);
    sp_move_enter(move, SP_LINK_JUMP);
    return move->to.is_entry;
}

/* Whether the frame at `depth` has run its destructors and passed an exception on. In a shared
 * library the unwinder has no name, but it is what a frame calls last after it was landed in. */
static bool has_resumed_unwinding(const SpStack *stack, uint32_t depth, bool was_landed_in)
{
    for (uint32_t above = depth; above < stack->depth; above++) {
        SpSymbolId function = stack->frames[above].function;
        if (!sp_function_is_anonymous(function))
            return function == SP_FUNCTION_UNWIND_RESUME || function == SP_FUNCTION_END_CLEANUP;
    }
    return was_landed_in && depth < stack->depth;
}

/* In a recursive function, such a frame is over, and the exception lands in an older one. */
static uint32_t skip_cleaned_frame(const SpMove *move, uint32_t depth)
{
    const SpStack *stack = move->stack;
    uint32_t hot = depth - (depth > 1 && is_cold(move, stack->frames[depth - 1].function));
    if (!has_resumed_unwinding(stack, depth, stack->frames[hot - 1].was_landed_in))
        return depth;
    uint32_t older = sp_stack_find(stack, move->to.function, hot - 1);
    return older ? older : depth;
}

bool sp_move_land(const SpMove *move, uint32_t depth)
{
    SpStack *stack = move->stack;
    bool leaves_a_call = sp_stack_newest_linked(stack) > depth;
    if (leaves_a_call)
        sp_park_stack(&move->guest->abandoned, stack);
    sp_stack_unwind(stack, skip_cleaned_frame(move, depth));
    stack->frames[stack->depth - 1].was_landed_in |= leaves_a_call;
    if (sp_move_stays(move))
        return false;
    if (is_cold(move, sp_stack_top(stack)->function))
        sp_stack_unwind(stack, stack->depth - 1);
    if (stack->depth && sp_move_stays(move))
        return false;
    return sp_move_enter(move, SP_LINK_JUMP) && is_cold(move, move->to.function);
}

/* The last resort, for a function that is not on the stack. */
static bool resume_coroutine(const SpMove *move)
{
    uint32_t depth =
        sp_unpark_stack(&move->guest->abandoned, move->stack, &move->to, SP_RESUME_AFTER_CALL);
    if (depth)
        sp_stack_unwind(move->stack, depth);
    return depth != 0;
}

/* Code without a name is never unwound to, unless the address is that of a return. */
static bool enter_anonymous(const SpMove *move, SpLink link)
{
    uint32_t index = sp_stack_newest_linked(move->stack) - 1;
    if (!index || !sp_frame_returns_to(&move->stack->frames[index], &move->to))
        return sp_move_enter(move, link);
    sp_stack_unwind(move->stack, index);
    return false;
}

/* Tail calls may go round a cycle for ever, so one that the stack has already reuses that frame.
 * In a long chain, as of an interpreter's handlers, any frame of the function will do. */
static bool repeat_tail_call(const SpMove *move)
{
    SpStack *stack = move->stack;
    uint32_t called = sp_stack_newest_linked(stack);
    bool is_long = stack->depth - called >= MAX_UNFOLDED_TAIL_CALLS;
    for (uint32_t depth = called; depth < stack->depth; depth++) {
        const SpFrame *frame = &stack->frames[depth - 1];
        bool has_same_caller =
            depth > called && frame[-1].function == sp_stack_top(stack)->function;
        if (frame->function == move->to.function && (has_same_caller || is_long)) {
            sp_stack_unwind(stack, depth);
            return true;
        }
    }
    return false;
}

bool sp_move_jump(const SpMove *move)
{
    SpStack *stack = move->stack;
    SpSymbolId function = move->to.function;
    if (sp_move_stays(move))
        return false;
    if (sp_function_is_anonymous(function))
        return enter_anonymous(move, SP_LINK_JUMP);

    if (!move->to.is_entry || is_cold(move, function)) {
        uint32_t depth = sp_stack_find(stack, function, stack->depth);
        if (depth)
            return sp_move_land(move, depth);
        return !resume_coroutine(move) && sp_move_enter(move, SP_LINK_JUMP);
    }
    return repeat_tail_call(move) || sp_move_enter(move, SP_LINK_JUMP);
}

void sp_move_end_frame(SpMove *move, uint32_t index)
{
    move->from = move->stack->frames[index].from;
    if (sp_stack_newest_linked(move->stack) > index + 1)
        sp_park_stack(&move->guest->abandoned, move->stack);
    sp_stack_unwind(move->stack, index);
}

static uint32_t find_ended_frame(const SpMove *move, SpResume how)
{
    uint32_t index = sp_find_ended_frame(move->stack, &move->to, how);
    if (!index)
        index = sp_guess_again(move->guest, move->stack, &move->to, how);
    return index ? index : sp_unpark_stack(&move->guest->parked, move->stack, &move->to, how);
}

/* The switch routine returns into a new task. */
static bool follow_first_run(const SpMove *move)
{
    if (move->stack->task->frames || move->stack->depth > 1)
        sp_replace_task(move->guest, move->stack);
    move->stack->task->is_newborn = true;
    return sp_move_start_afresh(move);
}

/* RISC-V's entry code jumps to a handler, with the address of the exit code to return to. */
static bool follow_return_to_exit(const SpMove *move)
{
    uint32_t depth = sp_stack_newest_linked(move->stack);
    if (move->stack->frames[depth - 1].link != SP_LINK_TRAP)
        return sp_move_start_afresh(move);
    sp_stack_unwind(move->stack, depth);
    return sp_move_jump(move);
}

/* A return to where no call was made: longjmp, an exception, a thunk, or an unseen caller. */
static bool follow_stray_return(const SpMove *move)
{
    SpStack *stack = move->stack;
    if (move->to.role == SP_ROLE_FIRST_RUN && move->to.is_entry && !sp_stack_top(stack)->is_inner)
        return follow_first_run(move);
    if (move->to.role == SP_ROLE_EXIT && move->to.is_entry)
        return follow_return_to_exit(move);

    uint32_t called = sp_stack_newest_linked(stack);
    bool ends_signal_handler =
        stack->frames[called - 1].link == SP_LINK_TRAP && sp_function_is_unnamed(move->to.function);
    if (move->to.is_entry || ends_signal_handler || move->to.role == SP_ROLE_VECTORS ||
        move->to.function == SP_FUNCTION_PLT || sp_stack_top(stack)->function == SP_FUNCTION_PLT) {
        if (sp_stack_top(stack)->is_inner && sp_stack_top(stack)->link == SP_LINK_CALL)
            sp_stack_unwind(stack, stack->depth - 1);
        return sp_move_jump(move);
    }
    if (stack->task->is_guess && called > 1 && move->to.space == SP_SPACE_KERNEL) {
        sp_replace_task(move->guest, stack);
        return sp_move_start_afresh(move);
    }
    uint32_t depth = sp_stack_find(stack, move->to.function, called - 1);
    if (!depth)
        depth = sp_stack_find(stack, move->to.function, stack->depth);
    if (depth)
        return sp_move_land(move, depth);
    return !resume_coroutine(move) && sp_move_start_afresh(move);
}

/* Control left an instruction that doesn't branch: a trap, unless lines are missing. */
static bool follow_gap(const SpMove *move)
{
    if (sp_function_is_anonymous(move->to.function))
        return enter_anonymous(move, SP_LINK_TRAP);
    uint32_t depth = sp_stack_find(move->stack, move->to.function, move->stack->depth);
    if (depth)
        return sp_move_land(move, depth) || move->to.is_entry;
    return sp_move_enter(move, SP_LINK_TRAP);
}

static bool is_gap(const SpMove *move)
{
    return move->from.flow < SP_FLOW_JUMP && !sp_move_stays(move) &&
           !sp_step_precedes(move->from, move->to.pc, SP_MAX_INSTRUCTION_SIZE);
}

/* An instruction that faulted is traced again, and a conditional one may do nothing. */
static bool did_nothing(const SpMove *move)
{
    if (!sp_move_stays(move))
        return false;
    bool is_retry = move->to.pc == move->from.pc;
    if (!is_retry && !sp_step_precedes(move->from, move->to.pc, MAX_SKIPPED_SIZE))
        return false;
    if (move->from.flow != SP_FLOW_RETURN)
        return true;

    /* But a recursive function can return to that very return, or to just after it. */
    const SpFrame *top = sp_stack_top(move->stack);
    bool is_recursive =
        move->stack->depth > 1 && top->link == SP_LINK_CALL && top[-1].function == top->function;
    if (!is_recursive || (!is_retry && top->from.pc < move->from.pc))
        return true;
    return sp_find_ended_frame(move->stack, &move->to, SP_RESUME_AFTER_CALL) !=
           move->stack->depth - 1;
}

static void tell_init_from_stubs(SpMove *move)
{
    const SpStack *stack = move->stack;
    bool is_init =
        move->from.flow == SP_FLOW_RETURN
            ? sp_stack_find(stack, SP_FUNCTION_INIT, stack->depth) != 0
            : sp_stack_top(stack)->function == SP_FUNCTION_INIT && move->from.flow != SP_FLOW_CALL;
    if (is_init)
        move->to.function = SP_FUNCTION_INIT;
}

static bool follow_deep_return(const SpMove *move)
{
    move->stack->n_too_deep--;
    sp_move_enter(move, SP_LINK_JUMP);
    return false;
}

static bool follow_move(SpMove *move)
{
    for (;;) {
        SpFlow flow = move->from.flow;
        if (did_nothing(move))
            return false;
        if (flow == SP_FLOW_CALL)
            return sp_move_enter(move, SP_LINK_CALL);
        if (flow < SP_FLOW_CALL && !is_gap(move))
            return sp_move_jump(move);
        if (flow >= SP_FLOW_RETURN && move->stack->n_too_deep)
            return follow_deep_return(move);

        uint32_t index = find_ended_frame(move, flow == SP_FLOW_RETURN ? SP_RESUME_AFTER_CALL
                                                                       : SP_RESUME_AFTER_TRAP);
        if (!index && flow == SP_FLOW_RETURN)
            return follow_stray_return(move);
        if (!index)
            return flow == SP_FLOW_TRAP_RETURN ? sp_follow_stray_trap_return(move)
                                               : follow_gap(move);

        /* The end of a trap leaves the instruction that it interrupted to be followed. */
        bool was_trap = move->stack->frames[index].link == SP_LINK_TRAP;
        sp_move_end_frame(move, index);
        if (!was_trap)
            return false;
    }
}

static bool follow(SpMove *move)
{
    SpStack *stack = move->stack;
    if (stack->depth && sp_is_certain_trap(move->guest, stack, move->from, &move->to))
        return sp_enter_trap(move);
    if (stack->depth && move->from.flow == SP_FLOW_TRAP_RETURN)
        sp_prepare_user_frames(move);
    if (stack->depth == 0)
        return sp_move_start_afresh(move);
    if (move->to.may_be_init)
        tell_init_from_stubs(move);
    if (move->to.function == SP_FUNCTION_START && move->to.is_entry && !sp_move_stays(move) &&
        move->from.flow != SP_FLOW_CALL)
        return sp_move_start_afresh(move);
    return follow_move(move);
}

bool sp_follow(SpGuest *guest, SpStack *stack, SpStep from, const SpPlace *to)
{
    bool is_call = follow(&(SpMove){guest, stack, from, *to});
    if (to->role)
        sp_note_role(guest, stack, to->role);
    return is_call;
}

void sp_follow_hole(SpGuest *guest, SpStack *stack, const SpPlace *to)
{
    SpMove move = {.guest = guest, .stack = stack, .to = *to};
    if (sp_guest_knows_tasks(guest)) {
        stack->task->is_guess = false;
        sp_replace_task(guest, stack);
        stack->task->follows_hole = true;
    }
    uint32_t depth = sp_stack_find(stack, to->function, stack->depth);
    if (depth && !sp_function_is_anonymous(to->function))
        sp_move_land(&move, depth);
    else
        sp_move_start_afresh(&move);
}

bool sp_is_likely_next(const SpGuest *guest, const SpStack *stack, SpStep from, const SpPlace *to)
{
    const SpFrame *top = sp_stack_top(stack);
    bool goes_on = to->pc - from.pc <= MAX_UNTRACED_SIZE;
    bool is_named = !sp_function_is_anonymous(to->function);
    bool changes_space = from.space != to->space && from.flow != SP_FLOW_TRAP_RETURN;
    if (changes_space && is_named && !to->is_entry && !to->role)
        return false;
    if (sp_skips_return_to_user(guest, from, to))
        return false;
    bool may_enter = from.flow != SP_FLOW_NEXT || stack->ledger->code->has_kernel;
    if (goes_on || (to->is_entry && may_enter) || sp_is_certain_trap(guest, stack, from, to))
        return true;
    switch (from.flow) {
    case SP_FLOW_JUMP:
        return to->function == top->function || sp_function_is_anonymous(to->function);
    case SP_FLOW_CALL:
        return to->pc - to->start <= SP_MAX_UNTRACED_PROLOGUE ||
               sp_function_is_anonymous(to->function);
    case SP_FLOW_RETURN:
        return sp_stack_newest_linked(stack) == 1 ||
               sp_find_ended_frame(stack, to, SP_RESUME_AFTER_CALL);
    case SP_FLOW_TRAP_RETURN:
        return true;
    default:
        return false;
    }
}

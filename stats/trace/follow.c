#include "stats/trace/follow.h"

/* Only instruction sets with fixed or short encodings have conditional calls and returns. */
#define MAX_SKIPPED_SIZE 4

#define MAX_UNFOLDED_TAIL_CALLS 16

typedef struct {
    SpGuest *guest;
    SpStack *stack;
    SpStep from;
    SpPlace to;
} Move;

void sp_guest_clear(SpGuest *guest)
{
    sp_parked_stacks_clear(&guest->parked);
    sp_parked_stacks_clear(&guest->abandoned);
    sp_int_map_clear(&guest->trap_entries);
}

/* Many functions go by each of these names, so having one on the stack proves nothing. */
static bool is_anonymous(SpSymbolId function)
{
    return function == SP_FUNCTION_UNKNOWN || function == SP_FUNCTION_PLT;
}

static bool stays(const Move *move)
{
    return move->to.function == sp_stack_top(move->stack)->function;
}

static bool is_cold(const Move *move, SpSymbolId function)
{
    return sp_code_map_function(move->stack->ledger->code, function)->whole != function;
}

/* With neither ExecMacro nor ExecMicro, the stp that most Arm functions start with isn't traced. */
static bool recurs(const Move *move)
{
    return move->to.is_entry || (move->from.isa == SP_ISA_ARM && move->to.pc < move->from.pc &&
                                 move->to.pc - move->to.start <= SP_MAX_UNTRACED_PROLOGUE);
}

static bool enter(const Move *move, SpLink link)
{
    bool is_inner = move->stack->depth && stays(move) && !recurs(move);
    sp_stack_push(move->stack, (SpFrame){.function = move->to.function,
                                         .link = link,
                                         .from = move->from,
                                         .is_inner = is_inner});
    return !is_inner;
}

static bool start_afresh(const Move *move)
{
    sp_park_stack(&move->guest->parked, move->stack);
    sp_stack_unwind(move->stack, 0);
    enter(move, SP_LINK_JUMP);
    return move->to.is_entry;
}

/* The depth of the newest frame that isn't part of the one below it. */
static uint32_t newest_linked(const SpStack *stack)
{
    uint32_t depth = stack->depth;
    while (depth > 1 && stack->frames[depth - 1].link == SP_LINK_JUMP &&
           stack->depth - depth < SP_SEARCH_DEPTH)
        depth--;
    return depth;
}

/* Whether the frame at `depth` has run its destructors and passed an exception on. In a shared
 * library the unwinder has no name, but it is what a frame calls last after it was landed in. */
static bool has_resumed_unwinding(const SpStack *stack, uint32_t depth, bool was_landed_in)
{
    for (uint32_t above = depth; above < stack->depth; above++) {
        SpSymbolId function = stack->frames[above].function;
        if (!is_anonymous(function))
            return function == SP_FUNCTION_UNWIND_RESUME || function == SP_FUNCTION_END_CLEANUP;
    }
    return was_landed_in && depth < stack->depth;
}

/* In a recursive function, such a frame is over, and the exception lands in an older one. */
static uint32_t skip_cleaned_frame(const Move *move, uint32_t depth)
{
    const SpStack *stack = move->stack;
    uint32_t hot = depth - (depth > 1 && is_cold(move, stack->frames[depth - 1].function));
    if (!has_resumed_unwinding(stack, depth, stack->frames[hot - 1].was_landed_in))
        return depth;
    uint32_t older = sp_stack_find(stack, move->to.function, hot - 1);
    return older ? older : depth;
}

/* Goes back to the frame at `depth`, which runs either the hot or the cold part of the function. */
static bool land(const Move *move, uint32_t depth)
{
    SpStack *stack = move->stack;
    bool leaves_a_call = newest_linked(stack) > depth;
    if (leaves_a_call)
        sp_park_stack(&move->guest->abandoned, stack);
    sp_stack_unwind(stack, skip_cleaned_frame(move, depth));
    stack->frames[stack->depth - 1].was_landed_in |= leaves_a_call;
    if (stays(move))
        return false;
    if (is_cold(move, sp_stack_top(stack)->function))
        sp_stack_unwind(stack, stack->depth - 1);
    if (stack->depth && stays(move))
        return false;
    return enter(move, SP_LINK_JUMP) && is_cold(move, move->to.function);
}

/* The last resort, for a function that is not on the stack. */
static bool resume_coroutine(const Move *move)
{
    uint32_t depth =
        sp_unpark_stack(&move->guest->abandoned, move->stack, &move->to, SP_RESUME_AFTER_CALL);
    if (depth)
        sp_stack_unwind(move->stack, depth);
    return depth != 0;
}

/* Code without a name is never unwound to, unless the address is that of a return. */
static bool enter_anonymous(const Move *move, SpLink link)
{
    uint32_t index = newest_linked(move->stack) - 1;
    if (!index || !sp_frame_returns_to(&move->stack->frames[index], &move->to))
        return enter(move, link);
    sp_stack_unwind(move->stack, index);
    return false;
}

/* Tail calls may go round a cycle for ever, so one that the stack has already reuses that frame.
 * In a long chain, as of an interpreter's handlers, any frame of the function will do. */
static bool repeat_tail_call(const Move *move)
{
    SpStack *stack = move->stack;
    uint32_t called = newest_linked(stack);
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

static bool follow_jump(const Move *move)
{
    SpStack *stack = move->stack;
    SpSymbolId function = move->to.function;
    if (stays(move))
        return false;
    if (is_anonymous(function))
        return enter_anonymous(move, SP_LINK_JUMP);

    if (!move->to.is_entry || is_cold(move, function)) {
        uint32_t depth = sp_stack_find(stack, function, stack->depth);
        if (depth)
            return land(move, depth);
        return !resume_coroutine(move) && enter(move, SP_LINK_JUMP);
    }
    return repeat_tail_call(move) || enter(move, SP_LINK_JUMP);
}

/* Ends the frame at `index`. True if it was a trap, which leaves the instruction that it
 * interrupted to be followed. */
static bool end_frame(Move *move, uint32_t index)
{
    SpFrame frame = move->stack->frames[index];
    if (newest_linked(move->stack) > index + 1)
        sp_park_stack(&move->guest->abandoned, move->stack);
    sp_stack_unwind(move->stack, index);
    move->from = frame.from;
    return frame.link == SP_LINK_TRAP;
}

static uint32_t find_ended_frame(const Move *move, SpResume how)
{
    uint32_t index = sp_find_ended_frame(move->stack, &move->to, how);
    return index ? index : sp_unpark_stack(&move->guest->parked, move->stack, &move->to, how);
}

/* A return to where no call was made: longjmp, an exception, a thunk, or an unseen caller. */
static bool follow_stray_return(const Move *move)
{
    SpStack *stack = move->stack;
    uint32_t called = newest_linked(stack);
    bool ends_signal_handler =
        stack->frames[called - 1].link == SP_LINK_TRAP && move->to.function == SP_FUNCTION_UNKNOWN;
    if (move->to.is_entry || ends_signal_handler || move->to.function == SP_FUNCTION_PLT ||
        sp_stack_top(stack)->function == SP_FUNCTION_PLT) {
        if (sp_stack_top(stack)->is_inner)
            sp_stack_unwind(stack, stack->depth - 1);
        return follow_jump(move);
    }
    uint32_t depth = sp_stack_find(stack, move->to.function, called - 1);
    if (!depth)
        depth = sp_stack_find(stack, move->to.function, stack->depth);
    if (depth)
        return land(move, depth);
    return !resume_coroutine(move) && start_afresh(move);
}

static bool follow_stray_trap_return(Move *move)
{
    SpStack *stack = move->stack;
    if (stays(move) || (move->to.is_entry && move->to.space == SP_SPACE_KERNEL))
        return follow_jump(move);

    /* A kernel delivers a signal by returning to its handler. */
    for (uint32_t index = stack->depth - 1;
         move->to.is_entry && index && stack->depth - index < SP_SEARCH_DEPTH; index--) {
        if (stack->frames[index].link == SP_LINK_TRAP) {
            end_frame(move, index);
            return enter(move, SP_LINK_TRAP);
        }
    }
    uint32_t depth = sp_stack_find(stack, move->to.function, stack->depth);
    return depth && !is_anonymous(move->to.function) ? land(move, depth) : start_afresh(move);
}

/* Control left an instruction that doesn't branch: a trap, unless lines are missing. */
static bool follow_gap(const Move *move)
{
    if (is_anonymous(move->to.function))
        return enter_anonymous(move, SP_LINK_TRAP);
    uint32_t depth = sp_stack_find(move->stack, move->to.function, move->stack->depth);
    if (depth)
        return land(move, depth) || move->to.is_entry;
    return enter(move, SP_LINK_TRAP);
}

static bool is_gap(const Move *move)
{
    return move->from.flow < SP_FLOW_JUMP && !stays(move) &&
           !sp_step_precedes(move->from, move->to.pc, SP_MAX_INSTRUCTION_SIZE);
}

/* An instruction that faulted is traced again, and a conditional one may do nothing. */
static bool did_nothing(const Move *move)
{
    if (!stays(move))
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

/* Traps can follow a branch too, so their entries are remembered once they are certain. */
static bool is_certain_trap(const Move *move)
{
    SpIntMap *entries = &move->guest->trap_entries;
    if (move->from.flow == SP_FLOW_TRAP_RETURN || move->to.pc == move->from.pc)
        return false;
    if (move->from.trapped ||
        (move->from.space == SP_SPACE_USER && move->to.space == SP_SPACE_KERNEL)) {
        sp_int_map_add(entries, move->to.pc, 0);
        return true;
    }
    if (move->to.function == SP_FUNCTION_VECTORS && !move->to.is_entry &&
        move->from.flow != SP_FLOW_RETURN)
        return true;
    return entries->count && sp_int_map_find(entries, move->to.pc) != SP_NO_INDEX;
}

static void tell_init_from_stubs(Move *move)
{
    const SpStack *stack = move->stack;
    bool is_init =
        move->from.flow == SP_FLOW_RETURN
            ? sp_stack_find(stack, SP_FUNCTION_INIT, stack->depth) != 0
            : sp_stack_top(stack)->function == SP_FUNCTION_INIT && move->from.flow != SP_FLOW_CALL;
    if (is_init)
        move->to.function = SP_FUNCTION_INIT;
}

static bool follow_deep_return(const Move *move)
{
    move->stack->n_too_deep--;
    enter(move, SP_LINK_JUMP);
    return false;
}

static bool follow_move(Move *move)
{
    for (;;) {
        SpFlow flow = move->from.flow;
        if (did_nothing(move))
            return false;
        if (flow == SP_FLOW_CALL)
            return enter(move, SP_LINK_CALL);
        if (flow < SP_FLOW_CALL && !is_gap(move))
            return follow_jump(move);
        if (flow >= SP_FLOW_RETURN && move->stack->n_too_deep)
            return follow_deep_return(move);

        uint32_t index = find_ended_frame(move, flow == SP_FLOW_RETURN ? SP_RESUME_AFTER_CALL
                                                                       : SP_RESUME_AFTER_TRAP);
        if (!index && flow == SP_FLOW_RETURN)
            return follow_stray_return(move);
        if (!index)
            return flow == SP_FLOW_TRAP_RETURN ? follow_stray_trap_return(move) : follow_gap(move);
        if (!end_frame(move, index))
            return false;
    }
}

bool sp_follow(SpGuest *guest, SpStack *stack, SpStep from, SpPlace to)
{
    Move move = {guest, stack, from, to};
    if (stack->depth == 0)
        return start_afresh(&move);
    if (to.may_be_init)
        tell_init_from_stubs(&move);
    if (to.function == SP_FUNCTION_START && to.is_entry && !stays(&move) &&
        from.flow != SP_FLOW_CALL)
        return start_afresh(&move);
    if (is_certain_trap(&move))
        return enter(&move, SP_LINK_TRAP);
    return follow_move(&move);
}

#include "stats/trace/traps.h"

#define ARM_VECTOR_SIZE 128
#define ARM_USER_VECTORS 1024

static const SpCodeMap *code_of(const SpStack *stack)
{
    return stack->ledger->code;
}

static SpRole top_role(const SpStack *stack)
{
    return sp_code_map_function(code_of(stack), sp_stack_top(stack)->function)->role;
}

/* Firmware has low addresses, like a program, but only a trap leads there from the kernel. */
static bool is_in_firmware(const SpStack *stack, SpStep step)
{
    return sp_stack_top(stack)->in_kernel && step.space == SP_SPACE_USER;
}

static bool is_named_entry(const SpStack *stack, const SpPlace *to)
{
    switch (to->role) {
    case SP_ROLE_VECTORS:
        return (to->pc - to->start) % ARM_VECTOR_SIZE == 0;
    case SP_ROLE_STUBS:
        return top_role(stack) != SP_ROLE_STUBS;
    case SP_ROLE_ENTRY:
    case SP_ROLE_SYSTEM_CALL:
        return to->is_entry;
    default:
        return false;
    }
}

static bool is_entry(const SpGuest *guest, const SpStack *stack, const SpPlace *to)
{
    return is_named_entry(stack, to) ||
           (guest->trap_entries.count &&
            sp_int_map_find(&guest->trap_entries, to->pc) != SP_NO_INDEX);
}

/* Whether the privilege has plainly risen. */
static bool rises(const SpStack *stack, SpStep from, const SpPlace *to)
{
    if (sp_is_firmware_address(to->pc) && to->space == SP_SPACE_USER &&
        code_of(stack)->has_kernel && !is_in_firmware(stack, from))
        return true;
    if (from.flow == SP_FLOW_TRAP_RETURN)
        return false;
    if (from.space == SP_SPACE_KERNEL)
        return to->space == SP_SPACE_USER;
    return from.space == SP_SPACE_USER && to->space == SP_SPACE_KERNEL &&
           !is_in_firmware(stack, from);
}

bool sp_is_certain_trap(const SpGuest *guest, const SpStack *stack, SpStep from, const SpPlace *to)
{
    return to->pc != from.pc &&
           (from.trapped || rises(stack, from, to) || is_entry(guest, stack, to));
}

bool sp_skips_return_to_user(const SpGuest *guest, SpStep from, const SpPlace *to)
{
    return from.space == SP_SPACE_KERNEL && to->space == SP_SPACE_USER &&
           from.flow != SP_FLOW_TRAP_RETURN && from.flow != SP_FLOW_SYSTEM_CALL && !to->is_entry &&
           !sp_is_firmware_address(to->pc) &&
           sp_int_map_find(&guest->trap_entries, to->pc) == SP_NO_INDEX;
}

/* The index of the newest frame that a trap made, or 0. */
static uint32_t newest_trap(const SpStack *stack)
{
    for (uint32_t index = stack->depth - 1; index && stack->depth - index < SP_SEARCH_DEPTH;
         index--) {
        if (stack->frames[index].link == SP_LINK_TRAP)
            return index;
    }
    return 0;
}

bool sp_enter_trap(SpMove *move)
{
    SpStack *stack = move->stack;

    /* Traps can follow a branch too, so their entries are remembered once they are certain. */
    sp_int_map_add(&move->guest->trap_entries, move->to.pc, 0);

    /* A trap that was pending comes before the interrupted code runs again. */
    if (move->from.flow == SP_FLOW_TRAP_RETURN) {
        uint32_t index = newest_trap(stack);
        if (index)
            sp_move_end_frame(move, index);
        else
            sp_stack_unwind(stack, 0);
    }
    bool is_below_kernel = stack->depth && sp_stack_top(stack)->in_kernel;
    sp_stack_push(stack, (SpFrame){.function = move->to.function,
                                   .link = SP_LINK_TRAP,
                                   .from = move->from,
                                   .in_kernel = is_below_kernel || code_of(stack)->has_kernel});
    return true;
}

static bool returns_to_user(const SpMove *move)
{
    return sp_stack_top(move->stack)->in_kernel && move->to.space == SP_SPACE_USER;
}

void sp_prepare_user_frames(const SpMove *move)
{
    if (!returns_to_user(move))
        return;
    SpStack *stack = move->stack;
    SpTask *task = stack->task;
    if (task->has_execed)
        sp_stack_unwind(stack, 0);
    else if (task->is_newborn)
        sp_inherit_frames(move->guest, stack, &move->to);
    task->has_execed = task->has_forked = task->is_newborn = false;
}

static bool land_or_start_afresh(const SpMove *move)
{
    uint32_t depth = sp_stack_find(move->stack, move->to.function, move->stack->depth);
    if (depth && !sp_function_is_anonymous(move->to.function))
        return sp_move_land(move, depth);
    return sp_move_start_afresh(move);
}

/* A kernel delivers a signal by returning to its handler. */
static bool enter_signal_handler(SpMove *move, uint32_t trap)
{
    sp_move_end_frame(move, trap);
    return sp_move_enter(move, SP_LINK_TRAP);
}

static bool follow_stray_return_to_user(SpMove *move)
{
    uint32_t user_depth = sp_stack_user_depth(move->stack);
    bool may_be_handler = move->to.is_entry || (sp_function_is_unnamed(move->to.function) &&
                                                sp_guest_knows_tasks(move->guest));
    bool is_unnamed_again = user_depth && sp_function_is_unnamed(move->to.function) &&
                            move->stack->frames[user_depth - 1].link == SP_LINK_TRAP;
    if (user_depth && may_be_handler && !is_unnamed_again)
        return enter_signal_handler(move, user_depth);
    return land_or_start_afresh(move);
}

/* What passed for the callee was the handler of an interrupt that came just after the call. */
static bool was_handler(const SpStack *stack, const SpPlace *to)
{
    uint32_t linked = sp_stack_newest_linked(stack) - 1;
    return to->is_entry && to->function != sp_stack_top(stack)->function && linked &&
           stack->frames[linked].link == SP_LINK_CALL;
}

/* The kernel mends some faults by going on at other code than that which faulted. */
static bool follow_stray_return_to_kernel(SpMove *move)
{
    uint32_t trap = newest_trap(move->stack);
    if (trap && move->stack->frames[trap - 1].in_kernel && !move->to.is_entry) {
        sp_move_end_frame(move, trap);
        return sp_move_jump(move);
    }
    if (trap && (sp_move_stays(move) || move->to.is_entry))
        return sp_move_jump(move);
    return land_or_start_afresh(move);
}

bool sp_follow_stray_trap_return(SpMove *move)
{
    SpStack *stack = move->stack;
    if (returns_to_user(move))
        return follow_stray_return_to_user(move);
    if (was_handler(stack, &move->to)) {
        sp_move_end_frame(move, sp_stack_newest_linked(stack) - 1);
        return sp_move_enter(move, SP_LINK_CALL);
    }
    if (move->to.space == SP_SPACE_KERNEL)
        return follow_stray_return_to_kernel(move);
    if (sp_move_stays(move))
        return false;
    if (!move->to.is_entry)
        return land_or_start_afresh(move);
    uint32_t trap = newest_trap(stack);
    return trap ? enter_signal_handler(move, trap) : land_or_start_afresh(move);
}

bool sp_left_kernel_unseen(const SpGuest *guest, const SpStack *stack, SpStep from,
                           const SpPlace *to)
{
    if (!sp_stack_top(stack)->in_kernel)
        return false;
    if (to->role == SP_ROLE_VECTORS)
        return is_named_entry(stack, to) && to->pc - to->start >= ARM_USER_VECTORS &&
               !sp_step_precedes(from, to->pc, SP_MAX_INSTRUCTION_SIZE);
    if (to->has_faulted || (to->role == SP_ROLE_SYSTEM_CALL && to->is_entry))
        return true;

    /* The code that enters and leaves the kernel runs with interrupts off. */
    bool is_entry_code =
        to->role == SP_ROLE_ENTRY && top_role(stack) == SP_ROLE_ENTRY &&
        (to->function == sp_stack_top(stack)->function || from.flow == SP_FLOW_NEXT);
    bool has_returned = from.flow == SP_FLOW_TRAP_RETURN && from.space == SP_SPACE_KERNEL &&
                        to->space == SP_SPACE_KERNEL;
    bool is_leaving = is_entry_code || has_returned || top_role(stack) == SP_ROLE_EXIT ||
                      is_in_firmware(stack, from);
    bool enters = sp_is_certain_trap(guest, stack, from, to) ||
                  (has_returned && to->is_entry && !was_handler(stack, to));
    if (!is_leaving || !enters)
        return false;
    uint32_t trap = newest_trap(stack);
    return !trap || !stack->frames[trap - 1].in_kernel;
}

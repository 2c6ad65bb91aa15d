#include "stats/trace/resume.h"

#define MAX_PARKED_STACKS 64

/* x86 kernels make 32 calls that never return just before they switch tasks. */
#define PARKED_SEARCH_DEPTH 64

#define MAX_X86_CALL_SIZE 8
#define MAX_RISC_CALL_SIZE 4

bool sp_frame_returns_to(const SpFrame *frame, const SpPlace *to)
{
    bool is_risc = frame->from.isa == SP_ISA_ARM || frame->from.isa == SP_ISA_RISCV;
    return frame->link == SP_LINK_CALL && frame[-1].function == to->function &&
           sp_step_precedes(frame->from, to->pc, is_risc ? MAX_RISC_CALL_SIZE : MAX_X86_CALL_SIZE);
}

/* Whether the instruction that was interrupted by frames[index] could have branched to `to`. */
static bool branches_to(const SpFrame *frames, uint32_t index, const SpPlace *to)
{
    bool is_start = to->is_entry || to->function == SP_FUNCTION_PLT;
    bool is_same = frames[index - 1].function == to->function;
    switch (frames[index].from.flow) {
    case SP_FLOW_JUMP:
        return is_start || is_same || frames[index - 1].function == SP_FUNCTION_PLT;
    case SP_FLOW_CALL:
        return is_start || sp_function_is_unnamed(to->function);
    case SP_FLOW_RETURN:
        while (--index && frames[index].link == SP_LINK_JUMP)
            continue;
        return index && sp_frame_returns_to(&frames[index], to);
    default:
        return false;
    }
}

static bool ends_at(const SpFrame *frames, uint32_t index, const SpPlace *to, SpResume how)
{
    const SpFrame *frame = &frames[index];
    if (frame->link != SP_LINK_TRAP)
        return how == SP_RESUME_AFTER_CALL && sp_frame_returns_to(frame, to);
    bool is_near =
        to->pc == frame->from.pc || sp_step_precedes(frame->from, to->pc, SP_MAX_INSTRUCTION_SIZE);
    if (is_near && frame[-1].function == to->function)
        return true;
    bool changes_space = frame->from.space && to->space && frame->from.space != to->space;
    return how == SP_RESUME_AFTER_TRAP && !changes_space && branches_to(frames, index, to);
}

static uint32_t search(const SpFrame *frames, uint32_t depth, uint32_t most, const SpPlace *to,
                       SpResume how)
{
    for (uint32_t index = depth - 1; depth && index > 0 && depth - index <= most; index--) {
        if (ends_at(frames, index, to, how))
            return index;
    }
    return 0;
}

uint32_t sp_find_ended_frame(const SpStack *stack, const SpPlace *to, SpResume how)
{
    return search(stack->frames, stack->depth, SP_SEARCH_DEPTH, to, how);
}

uint32_t sp_find_ended_frame_in(const GArray *frames, const SpPlace *to, SpResume how)
{
    return search((const SpFrame *)frames->data, frames->len, PARKED_SEARCH_DEPTH, to, how);
}

typedef struct {
    GArray *frames;
    const SpTask *task;
} Parked;

static void free_parked(void *data)
{
    Parked *parked = data;
    g_array_unref(parked->frames);
    g_free(parked);
}

void sp_park_stack(SpParkedStacks *parked, const SpStack *stack)
{
    if (stack->depth > 1 && stack->depth <= SP_SEARCH_DEPTH) {
        Parked *copy = g_new(Parked, 1);
        *copy = (Parked){sp_stack_copy(stack, stack->depth), stack->task};
        g_queue_push_tail(&parked->stacks, copy);
    }
    if (parked->stacks.length > MAX_PARKED_STACKS)
        free_parked(g_queue_pop_head(&parked->stacks));
}

uint32_t sp_unpark_stack(SpParkedStacks *parked, SpStack *stack, const SpPlace *to, SpResume how)
{
    for (GList *link = parked->stacks.tail; link; link = link->prev) {
        Parked *found = link->data;
        if (parked->knows_tasks && found->task != stack->task)
            continue;
        uint32_t index = sp_find_ended_frame_in(found->frames, to, how);
        if (index) {
            g_queue_delete_link(&parked->stacks, link);
            sp_park_stack(parked, stack);
            sp_stack_adopt(stack, (const SpFrame *)found->frames->data, found->frames->len);
            free_parked(found);
            return index;
        }
    }
    return 0;
}

void sp_parked_stacks_clear(SpParkedStacks *parked)
{
    g_queue_clear_full(&parked->stacks, free_parked);
}

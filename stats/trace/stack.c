#include "stats/trace/stack.h"

#define FIRST_CAPACITY 64

void sp_stack_clear(SpStack *stack)
{
    g_free(stack->frames);
    g_free(stack->n_frames_of);
}

static SpSymbolId whole_of(const SpStack *stack, SpSymbolId function)
{
    return sp_code_map_function(stack->ledger->code, function)->whole;
}

static void make_room(SpStack *stack, SpSymbolId whole)
{
    if (stack->depth == stack->capacity) {
        stack->capacity = MAX(stack->capacity * 2, FIRST_CAPACITY);
        stack->frames = g_renew(SpFrame, stack->frames, stack->capacity);
    }
    if (whole >= stack->n_functions) {
        uint32_t count = whole * 2 + FIRST_CAPACITY;
        stack->n_frames_of = g_renew(uint32_t, stack->n_frames_of, count);
        memset(stack->n_frames_of + stack->n_functions, 0,
               (count - stack->n_functions) * sizeof *stack->n_frames_of);
        stack->n_functions = count;
    }
}

void sp_stack_push(SpStack *stack, SpFrame frame)
{
    if (stack->depth == SP_MAX_STACK_DEPTH) {
        SpFrame last = *sp_stack_top(stack);
        uint64_t n_too_deep = stack->n_too_deep + (frame.link != SP_LINK_JUMP);
        sp_stack_unwind(stack, stack->depth - 1);
        stack->n_too_deep = n_too_deep;
        stack->was_too_deep = true;
        frame = (SpFrame){.function = frame.function, .link = last.link, .from = last.from};
    }
    SpSymbolId whole = whole_of(stack, frame.function);
    make_room(stack, whole);
    SpNodeId below = stack->depth ? sp_stack_top(stack)->node : SP_ROOT_NODE;
    frame.node = frame.is_inner ? below : sp_ledger_callee(stack->ledger, below, frame.function);
    stack->frames[stack->depth++] = frame;
    stack->n_frames_of[whole]++;
}

void sp_stack_unwind(SpStack *stack, uint32_t depth)
{
    for (; stack->depth > depth; stack->depth--) {
        stack->n_frames_of[whole_of(stack, sp_stack_top(stack)->function)]--;
        stack->n_too_deep = 0;
    }
}

void sp_stack_adopt(SpStack *stack, const SpFrame *frames, uint32_t depth)
{
    sp_stack_unwind(stack, 0);
    for (uint32_t i = 0; i < depth; i++)
        sp_stack_push(stack, frames[i]);
}

uint32_t sp_stack_find(const SpStack *stack, SpSymbolId function, uint32_t depth)
{
    SpSymbolId whole = whole_of(stack, function);
    if (whole >= stack->n_functions)
        return 0;
    uint32_t n_left = stack->n_frames_of[whole];
    for (uint32_t at = stack->depth; n_left; at--) {
        if (whole_of(stack, stack->frames[at - 1].function) != whole)
            continue;
        if (at <= depth)
            return at;
        n_left--;
    }
    return 0;
}

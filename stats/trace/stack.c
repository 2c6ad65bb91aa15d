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

static void append(SpStack *stack, const SpFrame *frame)
{
    SpSymbolId whole = whole_of(stack, frame->function);
    make_room(stack, whole);
    stack->frames[stack->depth++] = *frame;
    stack->n_frames_of[whole]++;
}

void sp_stack_push(SpStack *stack, SpFrame frame)
{
    if (stack->depth == SP_MAX_STACK_DEPTH) {
        SpFrame last = *sp_stack_top(stack);
        uint64_t n_too_deep = stack->n_too_deep + (frame.link != SP_LINK_JUMP);
        sp_stack_unwind(stack, stack->depth - 1);
        stack->n_too_deep = n_too_deep;
        stack->was_too_deep = true;
        frame.link = last.link;
        frame.from = last.from;
        frame.is_inner = false;
    }
    SpSymbolId shown = frame.function;
    if (sp_function_is_unnamed(shown))
        shown = frame.in_kernel ? SP_FUNCTION_KERNEL : SP_FUNCTION_UNKNOWN;
    SpNodeId below = stack->depth ? sp_stack_top(stack)->node : SP_ROOT_NODE;
    frame.node = frame.is_inner ? below : sp_ledger_callee(stack->ledger, below, shown);
    append(stack, &frame);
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
        append(stack, &frames[i]);
}

GArray *sp_stack_copy(const SpStack *stack, uint32_t depth)
{
    GArray *frames = g_array_sized_new(false, false, sizeof(SpFrame), depth);
    return g_array_append_vals(frames, stack->frames, depth);
}

uint32_t sp_stack_newest_linked(const SpStack *stack)
{
    uint32_t depth = stack->depth;
    while (depth > 1 && stack->frames[depth - 1].link == SP_LINK_JUMP &&
           stack->depth - depth < SP_SEARCH_DEPTH)
        depth--;
    return depth;
}

uint32_t sp_stack_user_depth(const SpStack *stack)
{
    uint32_t depth = stack->depth;
    while (depth && stack->frames[depth - 1].in_kernel)
        depth--;
    return depth;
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

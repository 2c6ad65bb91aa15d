/* The shadow of one hardware thread's call stack. follow.h decides what happens to it. */
#pragma once

#include "stats/trace/ledger.h"

/* Deeper frames take turns in the last place. */
#define SP_MAX_STACK_DEPTH 200000

/* How many frames a search looks at, so that deep stacks don't make reading quadratic. */
#define SP_SEARCH_DEPTH 1024

/* An instruction that has run. */
typedef struct {
    uint64_t pc;
    uint8_t flow;  /* SpFlow */
    uint8_t isa;   /* SpIsa */
    uint8_t space; /* SpSpace */
    bool trapped;  /* microcode has shown that an interrupt or fault follows */
} SpStep;

typedef enum {
    SP_LINK_JUMP, /* ends when the frame below it does */
    SP_LINK_CALL,
    SP_LINK_TRAP,
} SpLink;

typedef struct {
    SpSymbolId function;
    SpLink link;
    SpStep from; /* the last instruction of the frame below */
    SpNodeId node;
    bool is_inner;      /* shares the node below: a call that stayed inside one symbol */
    bool was_landed_in; /* by an exception or longjmp */
    bool in_kernel;     /* or in firmware */
} SpFrame;

typedef struct SpTask SpTask;

/* Starts zeroed, but for `ledger`. */
typedef struct {
    SpLedger *ledger;
    SpTask *task; /* whose frames these are */
    SpFrame *frames;
    uint32_t depth;
    uint64_t n_too_deep; /* calls past SP_MAX_STACK_DEPTH that have not returned */
    bool was_too_deep;

    uint32_t capacity;
    uint32_t *n_frames_of; /* by whole function, so that looking for an absent one is quick */
    uint32_t n_functions;
} SpStack;

void sp_stack_clear(SpStack *stack);

static inline const SpFrame *sp_stack_top(const SpStack *stack)
{
    return &stack->frames[stack->depth - 1];
}

/* Works out the frame's node. */
void sp_stack_push(SpStack *stack, SpFrame frame);

/* Keeps the outermost `depth` frames. */
void sp_stack_unwind(SpStack *stack, uint32_t depth);

/* Replaces the frames by those of another stack, perhaps of another CPU. */
void sp_stack_adopt(SpStack *stack, const SpFrame *frames, uint32_t depth);

/* A new array of the outermost `depth` frames. */
GArray *sp_stack_copy(const SpStack *stack, uint32_t depth);

/* The depth of the newest frame that isn't part of the one below it. */
uint32_t sp_stack_newest_linked(const SpStack *stack);

/* How many frames are below the kernel's. */
uint32_t sp_stack_user_depth(const SpStack *stack);

/* The depth of the newest frame of `function` or its cold part among the outermost `depth`, or 0.
 */
uint32_t sp_stack_find(const SpStack *stack, SpSymbolId function, uint32_t depth);

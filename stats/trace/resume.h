/* Finds, by address, the frame that control has come back from: on a thread's own stack, or on one
 * that was set aside. */
#pragma once

#include "stats/trace/stack.h"

#define SP_MAX_INSTRUCTION_SIZE 15

typedef enum {
    SP_RESUME_AFTER_CALL, /* or just where a trap came */
    SP_RESUME_AFTER_TRAP, /* wherever the interrupted instruction could have led */
} SpResume;

/* Whether `pc` is from 1 to `most` bytes past `step`. */
static inline bool sp_step_precedes(SpStep step, uint64_t pc, unsigned most)
{
    return pc - step.pc - 1 < most;
}

/* Whether `to` is just after the call that made `frame`, which must not be the outermost. */
bool sp_frame_returns_to(const SpFrame *frame, const SpPlace *to);

/* The index of the newest frame that ends by going on at `to`, or 0. */
uint32_t sp_find_ended_frame(const SpStack *stack, const SpPlace *to, SpResume how);

/* The same among the newest frames of a stack that was set aside. */
uint32_t sp_find_ended_frame_in(const GArray *frames, const SpPlace *to, SpResume how);

/* Stacks that were left for no known reason, oldest first. Starts zeroed. */
typedef struct {
    GQueue stacks;
    bool knows_tasks; /* so that only a stack's own task may come back to it */
} SpParkedStacks;

/* Keeps a copy of the frames for a while. */
void sp_park_stack(SpParkedStacks *parked, const SpStack *stack);

/* Like sp_find_ended_frame(), for a parked stack, which then changes places with `stack`. */
uint32_t sp_unpark_stack(SpParkedStacks *parked, SpStack *stack, const SpPlace *to, SpResume how);

void sp_parked_stacks_clear(SpParkedStacks *parked);

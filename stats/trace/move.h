/* One step of control, and what can be done to the stack for it. follow.c uses these for calls,
 * jumps and returns, and traps.c for interrupts, faults, signals and system calls. */
#pragma once

#include "stats/trace/guest.h"

typedef struct {
    SpGuest *guest;
    SpStack *stack;
    SpStep from;
    SpPlace to;
} SpMove;

static inline bool sp_move_stays(const SpMove *move)
{
    return move->to.function == sp_stack_top(move->stack)->function;
}

/* Each of these that gives a bool tells whether the move was a call. */

bool sp_move_enter(const SpMove *move, SpLink link);
bool sp_move_start_afresh(const SpMove *move);
bool sp_move_jump(const SpMove *move);

/* Goes back to the frame at `depth`, which runs either the hot or the cold part of the function. */
bool sp_move_land(const SpMove *move, uint32_t depth);

/* Ends the frame at `index`, and makes the move start from the instruction that led to it. */
void sp_move_end_frame(SpMove *move, uint32_t index);

/* Keeps a shadow stack in step with where control really goes. A mnemonic only says what was
 * likely; the next address decides. docs/profiling-gem5.md states the rules. */
#pragma once

#include "stats/trace/guest.h"

/* Whether sp_follow() would leave the stack alone, as it does for most instructions. */
static inline bool sp_stays_in_frame(SpStep from, SpSymbolId function, const SpPlace *to)
{
    return to->function == function && from.flow <= SP_FLOW_JUMP && !from.trapped;
}

/* Makes the top of the stack the frame that runs `to`, the instruction after `from`.
 * True if that was a call of it. */
bool sp_follow(SpGuest *guest, SpStack *stack, SpStep from, const SpPlace *to);

/* The same where any number of instructions have run unseen. */
void sp_follow_hole(SpGuest *guest, SpStack *stack, const SpPlace *to);

/* Whether `to` is where control is likely to go after `from`, by a branch or a trap. */
bool sp_is_likely_next(const SpGuest *guest, const SpStack *stack, SpStep from, const SpPlace *to);

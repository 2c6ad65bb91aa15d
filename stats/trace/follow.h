/* Keeps a shadow stack in step with where control really goes. A mnemonic only says what was
 * likely; the next address decides. docs/profiling-gem5.md states the rules. */
#pragma once

#include "stats/trace/resume.h"

/* What is learnt about the guest, whichever CPU runs it. Starts zeroed. */
typedef struct {
    SpParkedStacks parked;
    SpParkedStacks abandoned; /* mostly by exceptions, but a coroutine comes back to its own */
    SpIntMap trap_entries;    /* addresses, as a set */
} SpGuest;

void sp_guest_clear(SpGuest *guest);

/* Whether sp_follow() would leave the stack alone, as it does for most instructions. */
static inline bool sp_stays_in_frame(SpStep from, SpSymbolId function, const SpPlace *to)
{
    return to->function == function && from.flow <= SP_FLOW_JUMP && !from.trapped;
}

/* Makes the top of the stack the frame that runs `to`, the instruction after `from`.
 * True if that was a call of it. */
bool sp_follow(SpGuest *guest, SpStack *stack, SpStep from, SpPlace to);

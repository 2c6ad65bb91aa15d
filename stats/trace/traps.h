/* Follows control into and out of interrupts, faults, signals and system calls. */
#pragma once

#include "stats/trace/move.h"

/* Whether the move is known to start a trap, whatever instruction came before. */
bool sp_is_certain_trap(const SpGuest *guest, const SpStack *stack, SpStep from, const SpPlace *to);

/* Whether control goes from the kernel to a low address that neither a return nor a known trap
 * into firmware leads to. */
bool sp_skips_return_to_user(const SpGuest *guest, SpStep from, const SpPlace *to);

/* Each of these tells whether the move was a call. */
bool sp_enter_trap(SpMove *move);

/* For a return from a trap to where no trap came. */
bool sp_follow_stray_trap_return(SpMove *move);

/* Before a return to user mode: gives a task that has forked or run exec its new frames. */
void sp_prepare_user_frames(const SpMove *move);

/* Whether the kernel has gone back to user mode and come in again, in a trace of it alone. */
bool sp_left_kernel_unseen(const SpGuest *guest, const SpStack *stack, SpStep from,
                           const SpPlace *to);

/* Time-proportional attribution (Gottschall, Eeckhout and Jahre, MICRO 2021), for an O3 CPU whose
 * commit times are known. A cycle is shared by the operations that commit in it. If none does, it
 * goes to the next to commit, or to the last if that squashed what came after it. */
#pragma once

#include "stats/trace/machine.h"

/* Keeps an operation until its CPU's cycle is known to have ended. */
void sp_commit_add(SpMachine *machine, const SpOp *op);

/* Runs the operations that were kept, which committed at `tick`. */
void sp_commit_cycle(SpMachine *machine, SpCpu *cpu, uint64_t tick);

/* The same for those whose commit was never seen, which cost no time. */
void sp_commit_untimed(SpMachine *machine, SpCpu *cpu);

/* Whether the thread's latest operation squashed those between it and `next`, and counts that. */
bool sp_count_squash(SpThread *thread, const SpOp *next);

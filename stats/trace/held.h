/* Moves a thread's stack on to an instruction, at once or when the next one is known. */
#pragma once

#include "stats/trace/machine.h"

/* Follows the step to `to`, and counts the call if it is one. The thread must have been billed. */
void sp_step_to(SpMachine *machine, SpThread *thread, SpStep from, const SpPlace *to);

/* Follows the held instruction, if there is one. `next` is NULL if it is not known. */
void sp_release(SpMachine *machine, SpThread *thread, const SpPlace *next);

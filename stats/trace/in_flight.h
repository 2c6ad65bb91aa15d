/* Charges the time of an O3 CPU whose lines only tell when each instruction was fetched.
 *
 * While fetch stands still, the core waits for the oldest instruction in flight, which may be any
 * of the last few hundred. That time goes to a function only if the suspects agree on it, and
 * otherwise to `unresolved`, under the innermost caller that they share. */
#pragma once

#include "stats/trace/machine.h"

void sp_run_fetched(SpMachine *machine, const SpOp *op);

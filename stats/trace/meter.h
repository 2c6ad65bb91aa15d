/* Charges a thread's time and counts to the ledger, and cuts them at the ends of the range of ticks
 * and of each interval. Costs gather in the thread's meter until its frame or instruction changes.
 */
#pragma once

#include "stats/trace/machine.h"

void sp_meter_start(SpMachine *machine, SpThread *thread, uint64_t tick);

/* Bills the thread, whose time then stands still until it is started again. */
void sp_meter_stop(SpMachine *machine, SpThread *thread);

/* Charges what has gathered to the top frame. Call it before that frame or the task changes. */
void sp_bill(SpMachine *machine, SpThread *thread);

void sp_spend_across_windows(SpMachine *machine, SpThread *thread, uint64_t until, SpExecCost kind);

/* Charges the time before `until` to the latest instruction. An earlier tick does nothing. */
static inline void sp_spend(SpMachine *machine, SpThread *thread, uint64_t until, SpExecCost kind)
{
    SpMeter *meter = &thread->meter;
    if (G_UNLIKELY(until >= meter->window_end)) {
        sp_spend_across_windows(machine, thread, until, kind);
    } else if (until > meter->tick) {
        meter->unbilled.of[kind] += until - meter->tick;
        meter->tick = until;
    }
}

/* A stack other than the thread's own. SP_NO_NODE stands for time when tracing was off. */
typedef struct {
    SpNodeId node;
    uint32_t row; /* the instruction, or SP_NO_INDEX */
    bool in_kernel;
} SpPayer;

/* Like sp_spend(), but to `payer`. */
void sp_spend_on(SpMachine *machine, SpThread *thread, SpPayer payer, uint64_t until,
                 SpExecCost kind);

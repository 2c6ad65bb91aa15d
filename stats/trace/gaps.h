/* The time before an instruction that is no instruction's cost. The CPU may have slept, run in a
 * mode that wasn't traced, been switched out, or run while tracing was off. */
#pragma once

#include "stats/trace/machine.h"

bool sp_cross_gap(SpMachine *machine, SpThread *thread, const SpSite *site, uint64_t tick);

/* The longest stall that is usual, in long gaps, which are 32 cycles. */
#define SP_USUAL_STALL 32

/* After a hole, or for x86's interrupts, the first line may be a later micro-op. */
static inline bool sp_line_arrives(const SpThread *thread, const SpSite *site, bool begins,
                                   uint64_t tick)
{
    if (begins || !sp_thread_has_run(thread))
        return begins;
    return site->place.pc != thread->step.pc ||
           (tick > thread->meter.tick &&
            tick - thread->meter.tick > thread->cpu->long_gap * SP_USUAL_STALL);
}

/* Call it before each instruction begins, with the tick at which that is first seen. True if the
 * time up to there has been dealt with; if not, it is for the model of the CPU to charge. */
static inline bool sp_arrive(SpMachine *machine, SpThread *thread, const SpSite *site,
                             uint64_t tick)
{
    bool is_usual = tick - thread->meter.tick <= thread->cpu->long_gap &&
                    thread->seat->last_to_run == thread && thread->step.flow != SP_FLOW_SLEEP &&
                    thread->step.space == site->place.space && !site->place.role &&
                    thread->step.flow != SP_FLOW_TRAP_RETURN && thread->meter.tick != SP_NO_TICK;
    return G_UNLIKELY(!is_usual) && sp_cross_gap(machine, thread, site, tick);
}

#include "stats/trace/in_flight.h"

#include "stats/trace/commit.h"
#include "stats/trace/gaps.h"
#include "stats/trace/run.h"

void sp_run_fetched(SpMachine *machine, const SpOp *op)
{
    SpThread *thread = op->site.thread;
    bool begins = sp_begins_instruction(thread, &op->site);
    if (begins && !sp_arrive(machine, thread, &op->site, op->tick))
        sp_spend(machine, thread, op->tick, SP_TICKS);
    if (op->sequence) {
        sp_count_squash(thread, op);
        thread->last_op = (SpLastOp){op->sequence, op->tick};
    }
    sp_run_line(machine, &op->site, begins, op->address);
}

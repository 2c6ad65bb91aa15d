#include "stats/trace/commit.h"

#include "stats/trace/gaps.h"
#include "stats/trace/run.h"

/* In gem5's default O3: from fetch to the reorder buffer, and the fewest from there to commit. */
#define USUAL_FRONT_END_CYCLES 4
#define LEAST_CYCLES_TO_COMMIT 3

/* The fewest from the fetch of a branch to that of its true target, if the prediction was wrong. */
#define LEAST_CYCLES_TO_REDIRECT 6

/* Other threads' operations leave gaps in the numbers too, so there the time must show it. */
static bool squashed(const SpThread *thread, const SpOp *next)
{
    const SpCpu *cpu = thread->cpu;
    SpLastOp last = thread->last_op;
    bool has_numbers = last.sequence && next->sequence;
    if (has_numbers && next->sequence <= last.sequence + 1)
        return false;
    if (has_numbers && cpu->n_threads == 1)
        return true;
    return last.fetched && thread->step.flow != SP_FLOW_NEXT &&
           next->tick >= last.fetched + LEAST_CYCLES_TO_REDIRECT * cpu->cycle;
}

bool sp_count_squash(SpThread *thread, const SpOp *next)
{
    bool did_squash = squashed(thread, next);
    thread->meter.unbilled.of[SP_MISPREDICTS] += did_squash;
    return did_squash;
}

/* When the operation entered the reorder buffer, or the earliest that it can have. */
static uint64_t dispatch_of(SpCpu *cpu, const SpOp *op, uint64_t committed, bool follows_squash)
{
    if (op->dispatched)
        return MIN(op->dispatched, committed);
    if (op->tick >= committed)
        return committed;
    uint64_t shortest = cpu->shortest_latency = MIN(cpu->shortest_latency, committed - op->tick);
    uint64_t front_end = cpu->front_end_cycles * cpu->cycle;
    if (!front_end) {
        front_end = shortest - MIN(shortest, LEAST_CYCLES_TO_COMMIT * cpu->cycle);
        front_end = MAX(front_end, USUAL_FRONT_END_CYCLES * cpu->cycle);
    }
    uint64_t earliest = op->tick + MIN(front_end, shortest);

    /* The oldest operation has its operands. So if a quick one commits late, it was kept out of
     * the buffer: by a full store queue, or while the squashed ones left. */
    const SpTraits *traits = &op->site.operation.traits;
    bool is_kept_out = traits->writes_memory || (follows_squash && !traits->touches_memory);
    uint64_t in_buffer = MIN(committed, LEAST_CYCLES_TO_COMMIT * cpu->cycle);
    return is_kept_out && !traits->takes_long ? MAX(earliest, committed - in_buffer) : earliest;
}

/* The line of an instruction that has micro-ops is no operation, if they follow it. */
static bool is_heading(const SpOp *op, const SpOp *end)
{
    return op->site.operation.part == SP_PART_MACRO && op + 1 < end &&
           op[1].site.operation.part == SP_PART_FIRST_MICRO && op[1].site.thread == op->site.thread;
}

static void run(SpMachine *machine, const SpOp *op)
{
    sp_run_line(machine, &op->site, sp_begins_instruction(op->site.thread, &op->site), op->address);
}

/* Runs a thread's first operation of a cycle, and charges the wait for it. */
static void run_after_wait(SpMachine *machine, const SpOp *line, const SpOp *op, uint64_t tick)
{
    SpThread *thread = op->site.thread;
    SpCpu *cpu = thread->cpu;
    /* Operations in flight are still printed when CommitRate is off, so numbers aren't enough. */
    thread->skips_no_operation = op->sequence && op->sequence == thread->last_op.sequence + 1 &&
                                 tick - cpu->last_commit_line <= cpu->long_gap;
    bool begins = sp_begins_instruction(thread, &line->site);
    bool is_charged = sp_line_arrives(thread, &line->site, begins, tick) &&
                      sp_arrive(machine, thread, &line->site, tick);
    bool follows_squash = !is_charged && sp_count_squash(thread, op);
    uint64_t dispatched = dispatch_of(cpu, op, tick, follows_squash);
    if (follows_squash)
        sp_spend(machine, thread, dispatched, SP_FLUSHED);
    run(machine, line);

    uint64_t unseen = MIN(cpu->n_unseen_cycles * cpu->cycle, tick);
    sp_spend(machine, thread, MIN(dispatched, tick - unseen), SP_DRAINED);
    sp_spend(machine, thread, tick - unseen, SP_STALLED);
    sp_spend(machine, thread, tick, SP_COMPUTING);
}

static void run_at_once(SpMachine *machine, const SpOp *line, const SpOp *op)
{
    SpThread *thread = op->site.thread;
    if (sp_begins_instruction(thread, &line->site))
        sp_arrive(machine, thread, &line->site, thread->meter.tick);
    sp_count_squash(thread, op);
    run(machine, line);
}

/* O3 goes to sleep as the instruction executes, and commits it only on waking. */
static bool has_slept(const SpOp *line, const SpOp *op, uint64_t tick)
{
    const SpThread *thread = op->site.thread;
    uint64_t soon = thread->meter.tick + thread->cpu->long_gap;
    return line->site.operation.flow == SP_FLOW_SLEEP && sp_thread_has_run(thread) &&
           op->tick <= soon && tick > soon;
}

static void run_first(SpMachine *machine, const SpOp *line, const SpOp *op, uint64_t tick)
{
    if (G_LIKELY(!has_slept(line, op, tick))) {
        run_after_wait(machine, line, op, tick);
        return;
    }
    run_at_once(machine, line, op);
    sp_arrive(machine, op->site.thread, &line->site, tick);
}

static void run_thread(SpMachine *machine, SpThread *thread, const SpOp *first, const SpOp *end,
                       uint64_t tick)
{
    uint64_t n_ops = 0;
    for (const SpOp *op = first; op < end; op++)
        n_ops += op->site.thread == thread && !is_heading(op, end);

    uint64_t n_done = 0;
    for (const SpOp *line = first; line < end && n_done < n_ops; line++) {
        if (line->site.thread != thread)
            continue;
        const SpOp *op = line + is_heading(line, end);
        if (n_done++ == 0 && tick != SP_NO_TICK)
            run_first(machine, line, op, tick);
        else
            run_at_once(machine, line, op);
        if (op != line)
            run(machine, ++line);
        thread->last_op = (SpLastOp){op->sequence, op->tick};
        if (tick != SP_NO_TICK)
            sp_spend(machine, thread, tick + thread->cpu->cycle * n_done / n_ops, SP_COMPUTING);
    }
}

static bool is_first_of_its_thread(const SpOp *op, const SpOp *first)
{
    for (const SpOp *earlier = op; earlier > first; earlier--) {
        if (earlier[-1].site.thread == op->site.thread)
            return false;
    }
    return true;
}

/* Each hardware thread has the whole cycle, as a CPU's time is the sum over its threads. */
void sp_commit_cycle(SpMachine *machine, SpCpu *cpu, uint64_t tick)
{
    const SpOp *ops = cpu->committing;
    for (uint32_t i = 0; i < cpu->n_committing; i++) {
        if (is_first_of_its_thread(&ops[i], ops))
            run_thread(machine, ops[i].site.thread, &ops[i], ops + cpu->n_committing, tick);
    }
    cpu->n_committing = 0;
    cpu->n_unseen_cycles = 0;
}

void sp_commit_untimed(SpMachine *machine, SpCpu *cpu)
{
    sp_commit_cycle(machine, cpu, SP_NO_TICK);
}

void sp_commit_add(SpMachine *machine, const SpOp *op)
{
    SpCpu *cpu = op->site.thread->cpu;
    if (G_UNLIKELY(cpu->n_committing == SP_MAX_COMMIT_LINES)) {
        machine->facts.lost_commits = true;
        sp_commit_untimed(machine, cpu);
    }
    if (G_UNLIKELY(!cpu->committing))
        cpu->committing = g_new(SpOp, SP_MAX_COMMIT_LINES);
    cpu->committing[cpu->n_committing++] = *op;
}

#include "stats/trace/gaps.h"

#include "stats/trace/follow.h"
#include "stats/trace/held.h"
#include "stats/trace/meter.h"
#include "stats/trace/traps.h"

/* A pipeline may report a tick a little early; one that is this early starts another run. */
#define MAX_SKEW_TICKS 10000000

/* In long gaps: the longest stall that there is. */
#define LONGEST_STALL 625

/* Cycles that commit operations without a line. Even the shortest visit to the kernel has more. */
#define MOST_UNSEEN_CYCLES 16

#define RISC_INSTRUCTION_SIZE 4

/* The two run side by side: `thread` gets its time back, and `other` drops the stack it took. */
static void undo_switch(SpMachine *machine, SpThread *thread, SpThread *other)
{
    if (thread->tick_at_switch != SP_NO_TICK)
        sp_meter_start(machine, thread, thread->tick_at_switch);
    other->has_switched = false;
    sp_release(machine, other, NULL);
    sp_bill(machine, other);
    sp_stack_unwind(&other->stack, 0);
    sp_start_task(other->guest, &other->stack);
    if (other->function != SP_NO_SYMBOL)
        sp_stack_push(&other->stack, (SpFrame){.function = other->function,
                                               .in_kernel = other->step.space == SP_SPACE_KERNEL});
}

static void take_seat(SpMachine *machine, SpThread *thread, const SpPlace *next, uint64_t tick)
{
    SpThread *old = thread->seat->last_to_run;
    thread->seat->last_to_run = thread;
    if (!old)
        return;
    SpHandover handover = sp_thread_handover(thread, old, next, tick);
    thread->has_switched = handover == SP_HANDOVER_SWITCH;
    if (handover == SP_HANDOVER_MISTAKEN)
        undo_switch(machine, thread, old);
    if (!thread->has_switched)
        return;
    old->has_switched = true;
    old->tick_at_switch = old->meter.tick;
    sp_release(machine, old, next);
    sp_meter_stop(machine, old);
    sp_meter_stop(machine, thread);
    sp_stack_adopt(&thread->stack, old->stack.frames, old->stack.depth);
    thread->stack.task = old->stack.task;
    thread->task_switch = old->task_switch;
    thread->step = old->step;
    thread->function = old->function;
    thread->last_op = (SpLastOp){0};
    thread->meter.row = SP_NO_INDEX;
}

/* For a thread's first tick, and a tick that goes back. */
static void set_clock(SpMachine *machine, SpThread *thread, uint64_t tick)
{
    const SpMeter *meter = &thread->meter;
    if (meter->tick != SP_NO_TICK) {
        bool is_first_cycle =
            sp_cpu_has_commit_times(thread->cpu) && meter->tick - tick <= thread->cpu->cycle;
        if (is_first_cycle || (tick > meter->first_tick && meter->tick - tick < MAX_SKEW_TICKS))
            return;
        machine->facts.restarted = true;
        sp_meter_stop(machine, thread);
        sp_stack_unwind(&thread->stack, 0);
        thread->function = SP_NO_SYMBOL;
        thread->task_switch = (SpTaskSwitch){0};
    }
    sp_meter_start(machine, thread, tick);
}

static SpPayer callee_of_top(SpThread *thread, SpSymbolId function)
{
    const SpFrame *top = sp_stack_top(&thread->stack);
    return (SpPayer){sp_ledger_callee(thread->stack.ledger, top->node, function), SP_NO_INDEX,
                     top->in_kernel || function == SP_FUNCTION_KERNEL};
}

static SpPayer top_of(const SpThread *thread)
{
    return (SpPayer){sp_stack_top(&thread->stack)->node, thread->meter.row,
                     sp_stack_top(&thread->stack)->in_kernel};
}

static SpPayer nobody(const SpThread *thread)
{
    return (SpPayer){SP_NO_NODE, SP_NO_INDEX, sp_stack_top(&thread->stack)->in_kernel};
}

static const SpHole *hole_at(const SpMachine *machine, guint index)
{
    return &g_array_index(machine->holes, SpHole, index);
}

/* The first of the holes that lie after the thread's tick. */
static guint first_hole_ahead(const SpMachine *machine, const SpThread *thread)
{
    guint index = machine->holes->len;
    while (index && hole_at(machine, index - 1)->start >= thread->meter.tick)
        index--;
    return index;
}

/* Like sp_spend_on(), but leaves out the holes that other threads have shown. */
static void spend_around_holes(SpMachine *machine, SpThread *thread, SpPayer payer, uint64_t until,
                               SpExecCost kind)
{
    for (guint i = first_hole_ahead(machine, thread); i < machine->holes->len; i++) {
        const SpHole *hole = hole_at(machine, i);
        sp_spend_on(machine, thread, payer, MIN(hole->start, until), kind);
        sp_spend_on(machine, thread, nobody(thread), MIN(hole->end, until), kind);
    }
    sp_spend_on(machine, thread, payer, until, kind);
}

/* Of the states of a mode that wasn't traced, only the cycles that commit are known. */
static void spend_in_other_mode(SpMachine *machine, SpThread *thread, SpPayer payer, uint64_t until)
{
    const SpCpu *cpu = thread->cpu;
    if (!sp_cpu_has_commit_times(cpu)) {
        spend_around_holes(machine, thread, payer, until, SP_TICKS);
        return;
    }
    uint64_t computing = MIN(cpu->n_unseen_cycles * cpu->cycle, until);
    spend_around_holes(machine, thread, payer, until - computing, SP_STALLED);
    spend_around_holes(machine, thread, payer, until, SP_COMPUTING);
}

/* A trace of the kernel alone: the task's user code has run. */
static void visit_user_mode(SpMachine *machine, SpThread *thread, uint64_t tick)
{
    SpStack *stack = &thread->stack;
    sp_bill(machine, thread);
    sp_stack_unwind(stack, sp_stack_user_depth(stack));
    if (stack->depth == 0)
        sp_stack_push(stack, (SpFrame){.function = SP_FUNCTION_UNKNOWN});
    stack->task->has_execed = stack->task->has_forked = stack->task->is_newborn = false;
    thread->function = sp_stack_top(stack)->function;
    thread->step = (SpStep){.space = SP_SPACE_USER};
    thread->meter.row = SP_NO_INDEX;
    spend_in_other_mode(machine, thread, top_of(thread), tick);
}

/* A trace of user code alone has one line of each visit to the kernel: its last. */
static bool visited_kernel(const SpThread *thread, const SpSite *site)
{
    return site->operation.flow == SP_FLOW_TRAP_RETURN && site->place.space == SP_SPACE_KERNEL &&
           (!sp_stack_top(&thread->stack)->in_kernel ||
            (thread->step.flow == SP_FLOW_TRAP_RETURN && thread->step.pc == site->place.pc));
}

static bool skips_an_instruction(SpStep step, const SpPlace *next)
{
    return step.flow == SP_FLOW_NEXT && next->pc - step.pc > RISC_INSTRUCTION_SIZE &&
           sp_step_precedes(step, next->pc, SP_MAX_INSTRUCTION_SIZE);
}

/* But O3 prints neither that line nor the system call, so there a visit is only a silence. The
 * first must end where it began, or it could as well be a hole. */
static bool visited_kernel_unseen(SpMachine *machine, const SpThread *thread, const SpPlace *next,
                                  uint64_t silence)
{
    const SpCpu *cpu = thread->cpu;
    SpStep step = thread->step;
    bool is_known = machine->facts.hides_kernel;
    bool may_be_32_bit_kernel = step.pc > INT32_MAX && step.pc <= UINT32_MAX;
    if (!machine->facts.is_full_system || (machine->code.has_kernel && !is_known) ||
        may_be_32_bit_kernel || step.flow == SP_FLOW_SLEEP || thread->skips_no_operation)
        return false;
    /* x86 commits the rounds of a rep without a line, too. */
    bool ran_unseen = cpu->n_unseen_cycles > MOST_UNSEEN_CYCLES && machine->facts.isa != SP_ISA_X86;
    bool was_away = ran_unseen || step.flow == SP_FLOW_SYSTEM_CALL ||
                    silence > cpu->long_gap * SP_USUAL_STALL ||
                    (is_known && skips_an_instruction(step, next));
    bool ends_in_place = next->pc - step.pc <= 2 * (uint64_t)RISC_INSTRUCTION_SIZE;
    if (!was_away || !(is_known || ends_in_place))
        return false;
    machine->facts.hides_kernel = machine->code.has_kernel = true;
    return true;
}

/* A system call may block, and the leanest flags print neither it nor the rounds of x86's rep. */
static bool may_have_waited(const SpThread *thread, const SpPlace *next)
{
    return thread->step.flow == SP_FLOW_SYSTEM_CALL || skips_an_instruction(thread->step, next) ||
           thread->awaits_micro_ops;
}

/* Whether a silence of this length is too long for a stall before `next`. */
static bool is_too_long(const SpMachine *machine, const SpThread *thread, const SpPlace *next,
                        uint64_t silence, bool is_likely)
{
    const SpCpu *cpu = thread->cpu;
    uint64_t usual = cpu->long_gap * SP_USUAL_STALL;
    bool is_unusual = silence > MAX(MIN(2 * cpu->longest_stall, usual), cpu->long_gap);
    if (thread->skips_no_operation)
        return false;
    if (!is_likely) /* but a trap that isn't known as one may lead to such places */
        return sp_function_is_anonymous(next->function) || next->is_entry ? silence > usual
                                                                          : is_unusual;
    if (thread->step.flow == SP_FLOW_SLEEP || thread->step.flow == SP_FLOW_SYSTEM_CALL)
        return false;
    if (is_unusual && silence >= machine->shortest_hole - machine->shortest_hole / 10)
        return true;
    return silence > cpu->long_gap * LONGEST_STALL && !may_have_waited(thread, next);
}

static uint64_t latest_tick(const SpMachine *machine)
{
    uint64_t latest = 0;
    for (guint i = 0; i < machine->threads.threads->len; i++) {
        const SpThread *thread = machine->threads.threads->pdata[i];
        if (thread->meter.tick != SP_NO_TICK)
            latest = MAX(latest, thread->meter.tick);
    }
    return latest;
}

/* Tracing is on or off for all CPUs at once. So a hole is a time when none printed a line, and
 * the first thread to go on after it shows it to the others. */
static bool finds_hole(SpMachine *machine, const SpThread *thread, const SpPlace *next,
                       uint64_t tick, bool is_likely)
{
    if (!is_too_long(machine, thread, next, tick - thread->meter.tick, is_likely))
        return false;
    if (first_hole_ahead(machine, thread) < machine->holes->len && !is_likely)
        return true;
    uint64_t start = latest_tick(machine);
    if (start < tick && is_too_long(machine, thread, next, tick - start, is_likely)) {
        g_array_append_vals(machine->holes, &(SpHole){start, tick}, 1);
        machine->shortest_hole = MIN(machine->shortest_hole, tick - start);
        return true;
    }
    /* In syscall emulation, a new thread may take the place of one that has ended. */
    return !is_likely && thread->step.flow == SP_FLOW_SYSTEM_CALL && !machine->code.has_kernel;
}

static void cross_hole(SpMachine *machine, SpThread *thread, const SpPlace *next, uint64_t tick,
                       bool is_likely)
{
    guint ahead = first_hole_ahead(machine, thread);
    if (thread->step.flow == SP_FLOW_SLEEP && ahead < machine->holes->len)
        sp_spend_on(machine, thread, callee_of_top(thread, SP_FUNCTION_IDLE),
                    MIN(hole_at(machine, ahead)->start, tick), sp_cpu_idle_time(thread->cpu));
    sp_spend_on(machine, thread, nobody(thread), tick, SP_TICKS);
    if (is_likely)
        return;
    sp_follow_hole(thread->guest, &thread->stack, next);
    thread->function = sp_stack_top(&thread->stack)->function;
    thread->step = (SpStep){.pc = next->pc, .space = next->space};
    thread->task_switch = (SpTaskSwitch){0};
    thread->meter.row = SP_NO_INDEX;
}

static bool cross_long_gap(SpMachine *machine, SpThread *thread, const SpPlace *next, uint64_t tick)
{
    bool is_likely = machine->facts.isa == SP_ISA_OTHER ||
                     sp_is_likely_next(thread->guest, &thread->stack, thread->step, next);
    if (finds_hole(machine, thread, next, tick, is_likely)) {
        cross_hole(machine, thread, next, tick, is_likely);
        return true;
    }
    if (thread->step.flow == SP_FLOW_SLEEP)
        return false;
    SpCpu *cpu = thread->cpu;
    if (first_hole_ahead(machine, thread) == machine->holes->len) {
        cpu->longest_stall =
            MAX(cpu->longest_stall, MIN(tick - thread->meter.tick, cpu->long_gap * SP_USUAL_STALL));
        return false;
    }
    spend_around_holes(machine, thread, top_of(thread), tick, sp_cpu_idle_time(thread->cpu));
    return true;
}

static bool charge_gap(SpMachine *machine, SpThread *thread, const SpSite *site, uint64_t tick)
{
    const SpPlace *next = &site->place;
    if (!machine->facts.has_user_code &&
        sp_left_kernel_unseen(thread->guest, &thread->stack, thread->step, next)) {
        visit_user_mode(machine, thread, tick);
        return true;
    }
    bool is_long = tick != SP_NO_TICK && tick > thread->meter.tick &&
                   tick - thread->meter.tick > thread->cpu->long_gap;
    if (visited_kernel(thread, site) ||
        (is_long && visited_kernel_unseen(machine, thread, next, tick - thread->meter.tick))) {
        bool is_again = sp_stack_top(&thread->stack)->in_kernel;
        SpPayer kernel = is_again ? top_of(thread) : callee_of_top(thread, SP_FUNCTION_KERNEL);
        spend_in_other_mode(machine, thread, kernel, tick);
        return true;
    }
    if (is_long && cross_long_gap(machine, thread, next, tick))
        return true;
    if (thread->step.flow != SP_FLOW_SLEEP)
        return false;
    thread->stack.task->idles_on = &thread->stack;
    spend_around_holes(machine, thread, callee_of_top(thread, SP_FUNCTION_IDLE), tick,
                       sp_cpu_idle_time(thread->cpu));
    return true;
}

bool sp_cross_gap(SpMachine *machine, SpThread *thread, const SpSite *site, uint64_t tick)
{
    if (thread->seat->last_to_run != thread)
        take_seat(machine, thread, &site->place, tick);
    if (tick < thread->meter.tick)
        set_clock(machine, thread, tick);
    sp_release(machine, thread, &site->place);
    return thread->stack.depth && charge_gap(machine, thread, site, tick);
}

#include "stats/trace/replay.h"

#include "stats/format/tick_range.h"
#include "stats/trace/follow.h"
#include "stats/trace/results.h"
#include "stats/trace/threads.h"

/* A pipeline may report a tick a little early; one that is this early starts another run. */
#define MAX_SKEW_TICKS 10000000
#define DELAY_SLOT_SIZE 4

struct SpReplay {
    SpTickRange range;
    SpCodeMap code;
    SpThreads threads;
    SpGuest guest;
    SpTraceFacts facts;
};

SpReplay *sp_replay_new(const SpReadOptions *options, GError **error)
{
    g_autoptr(SpReplay) replay = g_new0(SpReplay, 1);
    replay->range = sp_tick_range(options);
    replay->facts.first_tick = SP_NO_TICK;
    sp_threads_init(&replay->threads, &replay->code);
    return sp_code_map_init(&replay->code, options, error) ? g_steal_pointer(&replay) : NULL;
}

void sp_replay_free(SpReplay *replay)
{
    sp_guest_clear(&replay->guest);
    sp_threads_clear(&replay->threads);
    sp_code_map_clear(&replay->code);
    g_free(replay);
}

static void meet_site(SpReplay *replay, SpSite *site)
{
    site->thread = sp_threads_find(&replay->threads, &site->line);
    site->place = sp_code_map_find(&replay->code, &site->line);

    SpOperation operation = site->line.operation;
    replay->facts.has_macro_ops |= operation.part == SP_PART_MACRO;
    replay->facts.has_micro_ops |= operation.part >= SP_PART_FIRST_MICRO;
    replay->facts.has_classes |= operation.has_class;
    replay->facts.has_control |= operation.isa != SP_ISA_OTHER || operation.has_flags;
    replay->facts.has_symbols |= site->place.function != SP_FUNCTION_UNKNOWN;
    replay->facts.has_thumb |= operation.isa == SP_ISA_ARM && site->place.may_be_thumb;
}

static void bill(SpThread *thread)
{
    if (thread->stack.depth == 0)
        return;
    sp_ledger_charge(thread->stack.ledger, sp_stack_top(&thread->stack)->node, thread->line,
                     &thread->unbilled);
    thread->unbilled = (SpExecCosts){0};
}

static void follow(SpReplay *replay, SpThread *thread, SpStep from, const SpPlace *to,
                   bool is_counted)
{
    if (replay->code.elf && from.flow == SP_FLOW_CALL && to->function != thread->function)
        sp_code_map_note_call(&replay->code, to);
    bool is_call = sp_follow(&replay->guest, &thread->stack, from, *to);
    const SpFrame *top = sp_stack_top(&thread->stack);
    thread->function = top->function;
    if (is_call && is_counted)
        sp_ledger_count_call(thread->stack.ledger, top->node);
}

/* A call that still lands in mid-symbol is one of a Thumb function with a single instruction. */
static void name_thumb_entry(SpHeld *held, const SpPlace *next)
{
    SpPlace *place = &held->place;
    sp_mend_thumb_entry(place, next);
    if (held->from.flow == SP_FLOW_CALL && place->may_be_thumb && !place->is_entry &&
        place->pc - held->from.pc > SP_MAX_THUMB_SIZE)
        place->function = SP_FUNCTION_UNKNOWN;
}

/* Follows the held instruction, if there is one. `next` is NULL if it is not known. */
static void release(SpReplay *replay, SpThread *thread, const SpPlace *next)
{
    SpHeld *held = &thread->held;
    if (!held->exists)
        return;
    held->exists = false;
    if (next && replay->facts.has_thumb)
        name_thumb_entry(held, next);
    thread->step.pc = held->place.pc;
    thread->function = thread->stack.depth ? sp_stack_top(&thread->stack)->function : SP_NO_SYMBOL;
    if (!sp_stays_in_frame(held->from, thread->function, &held->place))
        follow(replay, thread, held->from, &held->place, held->is_counted);
}

static void close_interval(SpReplay *replay, SpThread *thread)
{
    release(replay, thread, NULL);
    bill(thread);
    if (thread->tick != SP_NO_TICK)
        replay->facts.last_tick = MAX(replay->facts.last_tick, thread->tick);
    thread->tick = SP_NO_TICK;
}

/* The two run side by side: `thread` gets its time back, and `other` drops the stack it took. */
static void undo_switch(SpReplay *replay, SpThread *thread, SpThread *other)
{
    thread->tick = thread->tick_at_switch;
    other->has_switched = false;
    release(replay, other, NULL);
    bill(other);
    sp_stack_adopt(&other->stack, &(SpFrame){.function = other->function}, 1);
}

static void take_seat(SpReplay *replay, SpThread *thread, const SpPlace *next, uint64_t tick)
{
    SpThread *old = thread->seat->last_to_run;
    thread->seat->last_to_run = thread;
    if (!old)
        return;
    SpHandover handover = sp_thread_handover(thread, old, next, tick);
    thread->has_switched = handover == SP_HANDOVER_SWITCH;
    if (handover == SP_HANDOVER_MISTAKEN)
        undo_switch(replay, thread, old);
    if (!thread->has_switched)
        return;
    old->has_switched = true;
    old->tick_at_switch = old->tick;
    release(replay, old, next);
    close_interval(replay, old);
    close_interval(replay, thread);
    sp_stack_adopt(&thread->stack, old->stack.frames, old->stack.depth);
    thread->step = old->step;
    thread->function = old->function;
}

/* For a thread's first tick, a line without one, and a tick that goes back. */
static void set_clock(SpReplay *replay, SpThread *thread, uint64_t tick)
{
    if (tick == SP_NO_TICK)
        return;
    if (thread->tick != SP_NO_TICK) {
        if (tick > thread->first_tick && thread->tick - tick < MAX_SKEW_TICKS)
            return;
        replay->facts.restarted = true;
        close_interval(replay, thread);
        sp_stack_unwind(&thread->stack, 0);
        thread->function = SP_NO_SYMBOL;
    }
    thread->tick = thread->first_tick = tick;
    replay->facts.first_tick = MIN(replay->facts.first_tick, tick);
}

static void charge_sleep(SpReplay *replay, SpThread *thread, SpCost ticks)
{
    release(replay, thread, NULL);
    SpLedger *ledger = thread->stack.ledger;
    SpNodeId idle = sp_ledger_callee(ledger, sp_stack_top(&thread->stack)->node, SP_FUNCTION_IDLE);
    sp_ledger_charge(ledger, idle, SP_NO_INDEX, &(SpExecCosts){.of[SP_TICKS] = ticks});
}

/* The time until a thread's next instruction belongs to its last. */
static void pass_time(SpReplay *replay, SpThread *thread, uint64_t tick)
{
    if (G_UNLIKELY(tick < thread->tick || tick == SP_NO_TICK)) {
        set_clock(replay, thread, tick);
        return;
    }
    uint64_t ticks = sp_tick_range_overlap(replay->range, thread->tick, tick);
    thread->tick = tick;

    SpCost slept = 0;
    SpCost *sum = thread->step.flow == SP_FLOW_SLEEP ? &slept : &thread->unbilled.of[SP_TICKS];
    if (G_UNLIKELY(__builtin_add_overflow(*sum, ticks, sum)))
        replay->facts.overflowed = true;
    if (G_UNLIKELY(slept))
        charge_sleep(replay, thread, slept);
}

static void change_frame(SpReplay *replay, SpThread *thread, const SpPlace *place)
{
    release(replay, thread, place);
    bill(thread);
    if (G_UNLIKELY(replay->facts.has_thumb || thread->stack.depth == 0)) {
        thread->held = (SpHeld){true, thread->is_counted, thread->step, *place};
        thread->function = SP_NO_SYMBOL;
    } else if (!sp_stays_in_frame(thread->step, thread->function, place)) {
        follow(replay, thread, thread->step, place, thread->is_counted);
    }
}

/* On MIPS and SPARC, a branch takes effect after the instruction that follows it. */
static void follow_delay_slot(SpThread *thread, SpStep before, SpOperation operation)
{
    if (thread->may_have_delay_slot && operation.flow == SP_FLOW_NEXT &&
        thread->step.pc == before.pc + DELAY_SLOT_SIZE)
        thread->step.flow = before.flow;
    thread->may_have_delay_slot = operation.isa == SP_ISA_OTHER && operation.flow >= SP_FLOW_JUMP;
}

static void begin_instruction(SpReplay *replay, const SpSite *site, uint64_t tick)
{
    SpThread *thread = site->thread;
    const SpPlace *place = &site->place;
    if (G_UNLIKELY(thread->seat->last_to_run != thread))
        take_seat(replay, thread, place, tick);
    pass_time(replay, thread, tick);
    thread->is_counted = sp_tick_range_holds(replay->range, tick);

    if (!sp_stays_in_frame(thread->step, thread->function, place))
        change_frame(replay, thread, place);
    else if (place->line != thread->line)
        bill(thread);
    thread->line = place->line;
    thread->unbilled.of[SP_INSTS] += thread->is_counted;

    SpOperation operation = site->line.operation;
    SpStep before = thread->step;
    thread->step = (SpStep){place->pc, operation.flow, operation.isa, place->space, false};
    if (operation.has_flags)
        follow_delay_slot(thread, before, operation);
}

/* A 32-bit Arm instruction only shows in its micro-ops that it loads the program counter. */
static void continue_instruction(const SpReplay *replay, const SpEvent *event)
{
    SpThread *thread = event->site->thread;
    SpOperation operation = event->site->line.operation;
    if (G_UNLIKELY(operation.part == SP_PART_ROM))
        thread->step.trapped = true;
    else if (thread->step.flow == SP_FLOW_NEXT || operation.flow == SP_FLOW_TRAP_RETURN)
        thread->step.flow = operation.flow;

    if (G_UNLIKELY(!sp_thread_has_run(thread))) /* the trace starts in mid-instruction */
        thread->is_counted = sp_tick_range_holds(replay->range, event->tick);
}

void sp_replay_events(SpReplay *replay, const SpEvent *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const SpEvent *event = &events[i];
        SpSite *site = event->site;
        if (G_UNLIKELY(!site->thread))
            meet_site(replay, site);
        SpThread *thread = site->thread;
        const SpOperation *operation = &site->line.operation;

        /* Without ExecMacro, an instruction begins at its first micro-op. */
        if (operation->part <= SP_PART_MACRO ||
            (operation->part == SP_PART_FIRST_MICRO && !thread->awaits_micro_ops))
            begin_instruction(replay, site, event->tick);
        else
            continue_instruction(replay, event);

        thread->awaits_micro_ops = operation->part == SP_PART_MACRO;
        if (thread->is_counted) {
            thread->unbilled.of[SP_UOPS] += !thread->awaits_micro_ops;
            thread->unbilled.of[SP_LOADS] += operation->loads;
            thread->unbilled.of[SP_STORES] += operation->stores;
        }
    }
}

bool sp_replay_finish(SpReplay *replay, SpReading *reading, GError **error)
{
    for (guint i = 0; i < replay->threads.threads->len; i++) {
        SpThread *thread = replay->threads.threads->pdata[i];
        close_interval(replay, thread);
        replay->facts.was_too_deep |= thread->stack.was_too_deep;
    }
    return sp_add_trace_results(reading, replay->threads.ledgers, &replay->code, &replay->facts,
                                error);
}

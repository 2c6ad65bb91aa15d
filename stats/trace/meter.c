#include "stats/trace/meter.h"

#include "stats/trace/held.h"

static void forget_parts(SpThread *thread)
{
    thread->meter.parts[false] = thread->meter.parts[true] = SP_NO_INDEX;
    thread->meter.task = thread->stack.task;
}

/* Finds the window that holds the thread's tick. */
static void open_window(SpMachine *machine, SpThread *thread)
{
    SpMeter *meter = &thread->meter;
    SpTickRange range = machine->range;
    meter->is_in_range = sp_tick_range_holds(range, meter->tick);
    meter->window_end = meter->is_in_range         ? range.to
                        : meter->tick < range.from ? range.from
                                                   : UINT64_MAX;
    if (!machine->interval || !meter->is_in_range)
        return;
    if (machine->ledger.parts->len > SP_MAX_INTERVAL_PROFILES) {
        machine->facts.has_too_many_intervals = true;
        return;
    }
    meter->interval = meter->tick - meter->tick % machine->interval;
    meter->window_end = meter->interval + MIN(machine->interval, range.to - meter->interval);
    forget_parts(thread);
}

static uint32_t find_track(const SpMachine *machine, const SpThread *thread, uint32_t owner,
                           bool in_kernel)
{
    g_autofree char *name = sp_machine_owner_name(machine, owner, owner + 1);
    if (machine->split == SP_SPLIT_TASK)
        return sp_timeline_track(machine->timeline, owner, name);

    /* Hardware threads run at once, so each needs a track of its own. */
    uint64_t key = sp_pair_key(thread->index, in_kernel && machine->split == SP_SPLIT_MODE);
    uint32_t track = sp_timeline_track(machine->timeline, key, name);
    if (thread->cpu->n_threads > 1) {
        g_autofree char *numbered = g_strdup_printf("%s T%u", name, thread->number);
        sp_timeline_rename(machine->timeline, key, numbered);
    }
    return track;
}

static void find_part(SpMachine *machine, SpThread *thread, bool in_kernel)
{
    SpMeter *meter = &thread->meter;
    uint32_t owner = sp_machine_owner(machine, thread, in_kernel);
    meter->parts[in_kernel] = sp_ledger_find_part(&machine->ledger, owner, meter->interval);
    SpLedgerPart *part = sp_ledger_part(&machine->ledger, meter->parts[in_kernel]);
    part->lacks_states |= !sp_cpu_has_commit_times(thread->cpu);
    part->lacks_mispredicts |= !thread->cpu->has_sequence;
    if (machine->timeline)
        meter->tracks[in_kernel] = find_track(machine, thread, owner, in_kernel);
}

static void charge(SpMachine *machine, SpThread *thread, SpPayer payer)
{
    SpMeter *meter = &thread->meter;
    if (G_UNLIKELY(meter->task != thread->stack.task))
        forget_parts(thread);
    if (G_UNLIKELY(meter->parts[payer.in_kernel] == SP_NO_INDEX))
        find_part(machine, thread, payer.in_kernel);

    uint32_t part = meter->parts[payer.in_kernel];
    if (G_UNLIKELY(payer.node == SP_NO_NODE)) {
        sp_ledger_part(&machine->ledger, part)->untraced += meter->tick - meter->billed_until;
        return;
    }
    sp_ledger_charge(&machine->ledger, part, payer.node, payer.row, &meter->unbilled);
    if (G_UNLIKELY(machine->timeline != NULL))
        sp_timeline_add(machine->timeline, meter->tracks[payer.in_kernel], payer.node,
                        meter->billed_until, meter->tick);
}

static void bill_to(SpMachine *machine, SpThread *thread, SpPayer payer)
{
    SpMeter *meter = &thread->meter;
    if (meter->is_in_range)
        charge(machine, thread, payer);
    meter->unbilled = (SpExecCosts){0};
    meter->billed_until = meter->tick;
}

void sp_bill(SpMachine *machine, SpThread *thread)
{
    if (thread->stack.depth == 0)
        return;
    const SpFrame *top = sp_stack_top(&thread->stack);
    bill_to(machine, thread, (SpPayer){top->node, thread->meter.row, top->in_kernel});
}

void sp_meter_start(SpMachine *machine, SpThread *thread, uint64_t tick)
{
    SpMeter *meter = &thread->meter;
    meter->tick = meter->billed_until = meter->first_tick = tick;
    machine->facts.first_tick = MIN(machine->facts.first_tick, tick);
    open_window(machine, thread);
}

void sp_meter_stop(SpMachine *machine, SpThread *thread)
{
    SpMeter *meter = &thread->meter;
    SpTraceFacts *facts = &machine->facts;
    sp_release(machine, thread, NULL);
    sp_bill(machine, thread);
    if (meter->tick == SP_NO_TICK)
        return;
    uint64_t ticks = sp_tick_range_overlap(machine->range, meter->first_tick, meter->tick);
    facts->overflowed |= ticks > INT64_MAX - facts->total_ticks;
    facts->total_ticks += facts->overflowed ? 0 : ticks;
    facts->last_tick = MAX(facts->last_tick, meter->tick);
    meter->tick = meter->billed_until = SP_NO_TICK;
}

/* Moves the tick up to `until`, or to the window's end. True if the window has ended. */
static bool advance(SpMeter *meter, uint64_t until, SpExecCost kind)
{
    uint64_t end = MIN(until, meter->window_end);
    meter->unbilled.of[kind] += end - meter->tick;
    meter->tick = end;
    return end == meter->window_end;
}

void sp_spend_across_windows(SpMachine *machine, SpThread *thread, uint64_t until, SpExecCost kind)
{
    if (until == SP_NO_TICK || until <= thread->meter.tick)
        return;
    while (advance(&thread->meter, until, kind)) {
        sp_release(machine, thread, NULL);
        sp_bill(machine, thread);
        open_window(machine, thread);
    }
}

void sp_spend_on(SpMachine *machine, SpThread *thread, SpPayer payer, uint64_t until,
                 SpExecCost kind)
{
    if (until == SP_NO_TICK || until <= thread->meter.tick)
        return;
    sp_release(machine, thread, NULL);
    sp_bill(machine, thread);
    while (advance(&thread->meter, until, kind)) {
        bill_to(machine, thread, payer);
        open_window(machine, thread);
    }
    bill_to(machine, thread, payer);
}

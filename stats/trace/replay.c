#include "stats/trace/replay.h"

#include "stats/trace/commit.h"
#include "stats/trace/cpu_model.h"
#include "stats/trace/gaps.h"
#include "stats/trace/in_flight.h"
#include "stats/trace/pipe_view.h"
#include "stats/trace/results.h"
#include "stats/trace/run.h"

/* How many lines wait when a new CPU appears, to show which model it is. */
#define LOOKAHEAD 16384

struct SpReplay {
    SpMachine machine;
    GHashTable *configs;
    GArray *lookahead; /* of SpOp */
    bool is_looking_ahead;

    SpPipeView *pipe_view; /* NULL until one of its lines is seen */
    GPtrArray *committing; /* the CPUs that its records show to commit at `commit_tick` */
    uint64_t commit_tick;
    SpOp heading; /* an instruction's own line, until its first micro-op's time is known */
};

SpReplay *sp_replay_new(const SpReading *reading, GError **error)
{
    g_autoptr(SpReplay) replay = g_new0(SpReplay, 1);
    replay->configs = sp_cpu_configs_beside(sp_input_path(reading->input));
    replay->committing = g_ptr_array_new();
    replay->commit_tick = SP_NO_TICK;
    replay->lookahead = g_array_new(false, false, sizeof(SpOp));
    if (!sp_machine_init(&replay->machine, reading->options, error))
        return NULL;
    const SpCpuConfig *root = g_hash_table_lookup(replay->configs, "root");
    replay->machine.facts.is_full_system = root && root->is_full_system;
    return g_steal_pointer(&replay);
}

void sp_replay_free(SpReplay *replay)
{
    sp_pipe_view_free(replay->pipe_view);
    sp_machine_clear(&replay->machine);
    g_hash_table_unref(replay->configs);
    g_array_unref(replay->lookahead);
    g_ptr_array_unref(replay->committing);
    g_free(replay);
}

/* Without ExecMicro, a line has the tick of its last micro-op. So the time since the line before is
 * this instruction's, but for one cycle, unless that line's own last step went to memory. */
static void run_late_stamped(SpMachine *machine, const SpSite *site, uint64_t tick,
                             uint64_t address)
{
    SpThread *thread = site->thread;
    const SpOperation *operation = &site->operation;
    bool is_late = operation->part == SP_PART_MACRO && !thread->may_be_waiting;
    if (!sp_arrive(machine, thread, site, tick))
        sp_spend(machine, thread,
                 is_late ? MIN(tick, thread->meter.tick + thread->cpu->cycle) : tick, SP_TICKS);
    sp_run_line(machine, site, true, address);
    sp_spend(machine, thread, tick, SP_TICKS);
    thread->may_be_waiting = operation->part == SP_PART_MACRO ? operation->traits.ends_with_access
                                                              : operation->traits.touches_memory;
}

/* The simple CPUs: the time until the next instruction begins is this one's. */
static inline __attribute__((always_inline)) void run_begun(SpMachine *machine, const SpSite *site,
                                                            uint64_t tick, uint64_t address)
{
    SpThread *thread = site->thread;
    bool begins = sp_begins_instruction(thread, site);
    if (begins && G_UNLIKELY(machine->facts.hides_micro_ops) &&
        !machine->code.options->ticks_are_starts) {
        run_late_stamped(machine, site, tick, address);
        return;
    }
    if (begins && !sp_arrive(machine, thread, site, tick))
        sp_spend(machine, thread, tick, SP_TICKS);
    sp_run_line(machine, site, begins, address);
}

/* Minor: the time since the last commit is this one's. */
static void run_committed(SpMachine *machine, const SpOp *op)
{
    SpThread *thread = op->site.thread;
    bool begins = sp_begins_instruction(thread, &op->site);
    if (sp_line_arrives(thread, &op->site, begins, op->tick))
        sp_arrive(machine, thread, &op->site, op->tick);
    sp_run_line(machine, &op->site, begins, op->address);
    sp_spend(machine, thread, op->tick, SP_TICKS);
}

static void end_recorded_cycle(SpReplay *replay)
{
    for (guint i = 0; i < replay->committing->len; i++)
        sp_commit_cycle(&replay->machine, replay->committing->pdata[i], replay->commit_tick);
    g_ptr_array_set_size(replay->committing, 0);
    replay->commit_tick = SP_NO_TICK;
}

/* An operation that faulted has no time of commit, and joins the cycle before it. */
static void run_recorded(SpReplay *replay, const SpOp *op)
{
    if (op->is_heading) {
        replay->heading = *op;
        return;
    }
    SpCpu *cpu = op->site.thread->cpu;
    if (op->committed && op->committed != replay->commit_tick) {
        end_recorded_cycle(replay);
        replay->commit_tick = op->committed;
    }
    if (!op->committed && cpu->n_committing == 0)
        end_recorded_cycle(replay);
    if (cpu->n_committing == 0)
        g_ptr_array_add(replay->committing, cpu);
    if (replay->heading.is_heading)
        sp_commit_add(&replay->machine, &replay->heading);
    replay->heading.is_heading = false;
    sp_commit_add(&replay->machine, op);
}

static inline void take_commit_line(SpMachine *machine, SpCpu *cpu, uint64_t tick, unsigned count)
{
    if (cpu->n_committing)
        sp_commit_cycle(machine, cpu, tick);
    else if (count)
        cpu->n_unseen_cycles++;
    cpu->last_commit_line = tick;
}

static void run_op(const SpOp *op, void *data)
{
    SpReplay *replay = data;
    SpMachine *machine = &replay->machine;
    SpCpu *cpu = op->site.thread->cpu;
    if (cpu->stamps == SP_STAMP_PIPE_VIEW) {
        run_recorded(replay, op);
        return;
    }
    if (replay->committing->len)
        end_recorded_cycle(replay);
    if (op->site.operation.kind == SP_LINE_COMMIT)
        take_commit_line(machine, cpu, op->tick, op->site.operation.number);
    else if (cpu->stamps == SP_STAMP_COMMIT_RATE)
        sp_commit_add(machine, op);
    else if (cpu->stamps == SP_STAMP_FETCH)
        sp_run_fetched(machine, op);
    else if (cpu->stamps == SP_STAMP_COMMIT)
        run_committed(machine, op);
    else
        run_begun(machine, &op->site, op->tick, op->address);
}

static void take_stage(SpReplay *replay, const SpSite *site, uint64_t tick, uint64_t sequence)
{
    if (replay->pipe_view)
        sp_pipe_view_add_stage(replay->pipe_view, site, tick, sequence);
}

static void take_op(SpReplay *replay, const SpOp *op)
{
    SpLineKind kind = op->site.operation.kind;
    if (kind >= SP_LINE_FETCH)
        take_stage(replay, &op->site, op->tick, op->sequence);
    else if (kind == SP_LINE_COMMIT && op->site.thread->cpu->stamps != SP_STAMP_COMMIT_RATE)
        return;
    else if (replay->pipe_view)
        sp_pipe_view_add_line(replay->pipe_view, op);
    else
        run_op(op, replay);
}

static void end_lookahead(SpReplay *replay)
{
    GArray *ops = replay->lookahead;
    const GPtrArray *cpus = replay->machine.threads.cpus;
    sp_decide_cpu_models(cpus, ops, replay->configs);
    replay->is_looking_ahead = false;
    for (guint i = 0; i < cpus->len && replay->machine.code.options->ticks_are_starts; i++) {
        SpCpu *cpu = cpus->pdata[i];
        if (cpu->stamps != SP_STAMP_FETCH && cpu->stamps != SP_STAMP_COMMIT)
            continue;
        cpu->stamps = SP_STAMP_BEGIN;
        replay->machine.facts.ignores_model = true;
    }
    for (guint i = 0; i < ops->len; i++)
        take_op(replay, &g_array_index(ops, SpOp, i));
    g_array_set_size(ops, 0);
}

static void meet_site(SpReplay *replay, SpSite *site)
{
    SpMachine *machine = &replay->machine;
    site->thread = sp_threads_find(&machine->threads, site->line);
    replay->is_looking_ahead |= site->thread->cpu->stamps == SP_STAMP_UNDECIDED;
    if (site->operation.kind == SP_LINE_COMMIT)
        return;
    site->place = sp_code_map_find(&machine->code, site->line);
    if (site->operation.kind == SP_LINE_EXEC) {
        machine->facts.has_exec_lines = true;
        sp_machine_note(machine, site);
    } else if (!replay->pipe_view) {
        machine->facts.has_pipe_view = true;
        replay->pipe_view = sp_pipe_view_new(machine, run_op, replay);
    }
}

static inline uint64_t address_of(const SpEvent *event)
{
    return G_UNLIKELY(sp_may_switch_tasks(event->site)) ? sp_exec_address(event->end) : 0;
}

static inline SpOp op_of(const SpEvent *event)
{
    const SpSite *site = event->site;
    SpOp op = {.site = *site, .tick = event->tick};
    if (site->operation.kind == SP_LINE_FETCH) {
        op.sequence = event->sequence;
    } else if (site->operation.kind == SP_LINE_EXEC) {
        const SpCpu *cpu = site->thread->cpu;
        if (cpu->has_sequence || cpu->stamps == SP_STAMP_UNDECIDED)
            op.sequence = sp_exec_sequence(event->end);
        op.address = address_of(event);
    }
    return op;
}

static void look_ahead(SpReplay *replay, const SpEvent *event)
{
    SpOp op = op_of(event);
    g_array_append_val(replay->lookahead, op);
    if (replay->lookahead->len == LOOKAHEAD)
        end_lookahead(replay);
}

/* What take_op() does, but the commonest lines need no copy. */
static inline void take_event(SpReplay *replay, const SpEvent *event)
{
    const SpSite *site = event->site;
    SpLineKind kind = site->operation.kind;
    if (kind >= SP_LINE_FETCH) {
        take_stage(replay, site, event->tick, event->sequence);
        return;
    }
    SpCpu *cpu = site->thread->cpu;
    if (kind == SP_LINE_EXEC && cpu->stamps == SP_STAMP_BEGIN && !replay->pipe_view) {
        run_begun(&replay->machine, site, event->tick, address_of(event));
    } else if (kind == SP_LINE_COMMIT && cpu->stamps == SP_STAMP_COMMIT_RATE &&
               !replay->pipe_view) {
        take_commit_line(&replay->machine, cpu, event->tick, site->operation.number);
    } else {
        SpOp op = op_of(event);
        take_op(replay, &op);
    }
}

void sp_replay_events(SpReplay *replay, const SpEvent *events, size_t count)
{
    for (const SpEvent *event = events; count; event++, count--) {
        SpSite *site = event->site;
        if (G_UNLIKELY(!site->thread) && site->line)
            meet_site(replay, site);
        if (G_UNLIKELY(replay->is_looking_ahead))
            look_ahead(replay, event);
        else
            take_event(replay, event);
    }
}

bool sp_replay_finish(SpReplay *replay, SpReading *reading, GError **error)
{
    SpMachine *machine = &replay->machine;
    end_lookahead(replay);
    if (replay->pipe_view)
        sp_pipe_view_finish(replay->pipe_view);
    end_recorded_cycle(replay);
    for (guint i = 0; i < machine->threads.cpus->len; i++)
        sp_commit_untimed(machine, machine->threads.cpus->pdata[i]);
    for (guint i = 0; i < machine->threads.threads->len; i++) {
        SpThread *thread = machine->threads.threads->pdata[i];
        sp_meter_stop(machine, thread);
        machine->facts.was_too_deep |= thread->stack.was_too_deep;
    }
    return sp_add_trace_results(reading, machine, replay->configs, error);
}

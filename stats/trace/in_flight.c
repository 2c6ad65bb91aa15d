#include "stats/trace/in_flight.h"

#include "stats/trace/commit.h"
#include "stats/trace/gaps.h"
#include "stats/trace/run.h"

#define CACHE_LINE_BITS 6
#define N_RECENT 4096 /* cache lines and taken branches that are remembered */

/* In cycles: what a wrong prediction costs by itself, and the least that a miss of the L1I does. */
#define FLUSH_CYCLES 8
#define MISS_CYCLES 16

#define MAX_GROUPS 128
#define MAX_GROUP_OPS 16

/* A store only waits when the store queue is full. */
#define LOAD_WEIGHT 4
#define STORE_WEIGHT 1

/* A function with this share of the suspects is charged for them all. */
#define AGREEING_PERCENT 75

/* Loads, stores and divisions that were fetched close together under one stack. */
typedef struct {
    SpPayer payer; /* its row is SP_NO_INDEX unless they are all one instruction */
    SpSymbolId function;
    uint32_t weight;
    uint64_t first_op;
} Suspects;

struct SpInFlight {
    Suspects groups[MAX_GROUPS]; /* a ring, from `oldest` to before `end` */
    uint64_t oldest;
    uint64_t end;
    uint64_t n_ops;
    uint64_t emptied_at; /* the value of `n_ops` when the pipeline last ran dry */
    uint64_t lines[N_RECENT];
    uint64_t branches[N_RECENT];
};

static Suspects *group_at(SpInFlight *flight, uint64_t number)
{
    return &flight->groups[number % MAX_GROUPS];
}

static void run_dry(SpInFlight *flight)
{
    flight->oldest = flight->end;
    flight->emptied_at = flight->n_ops;
}

static void add_suspect(SpInFlight *flight, const SpThread *thread, const SpTraits *traits)
{
    const SpFrame *top = sp_stack_top(&thread->stack);
    Suspects *last = group_at(flight, flight->end - 1);
    if (flight->oldest == flight->end || last->payer.node != top->node ||
        flight->n_ops - last->first_op >= MAX_GROUP_OPS) {
        flight->oldest += flight->end - flight->oldest == MAX_GROUPS;
        last = group_at(flight, flight->end++);
        *last = (Suspects){
            {top->node, thread->meter.row, top->in_kernel}, top->function, 0, flight->n_ops};
    }
    last->weight += traits->writes_memory ? STORE_WEIGHT : LOAD_WEIGHT;
    if (last->payer.row != thread->meter.row)
        last->payer.row = SP_NO_INDEX;
}

/* The function that has most of the weight, if any has over half. */
static SpSymbolId find_majority(SpInFlight *flight)
{
    SpSymbolId leader = SP_NO_SYMBOL;
    int64_t lead = 0;
    for (uint64_t i = flight->oldest; i < flight->end; i++) {
        const Suspects *group = group_at(flight, i);
        lead += group->function == leader ? (int64_t)group->weight : -(int64_t)group->weight;
        if (lead < 0) {
            leader = group->function;
            lead = -lead;
        }
    }
    return leader;
}

/* False if the suspects don't agree on a function. */
static bool find_culprit(SpInFlight *flight, SpPayer *culprit)
{
    SpSymbolId function = find_majority(flight);
    uint64_t own = 0;
    uint64_t all = 0;
    for (uint64_t i = flight->oldest; i < flight->end; i++) {
        const Suspects *group = group_at(flight, i);
        all += group->weight;
        if (group->function != function)
            continue;
        bool has_one_row = !own || culprit->row == group->payer.row;
        *culprit = group->payer;
        culprit->row = has_one_row ? culprit->row : SP_NO_INDEX;
        own += group->weight;
    }
    return own * 100 >= all * AGREEING_PERCENT;
}

static SpPayer unresolved_payer(SpMachine *machine, SpInFlight *flight)
{
    SpPayer payer = group_at(flight, flight->end - 1)->payer;
    for (uint64_t i = flight->oldest; i < flight->end; i++)
        payer.node =
            sp_ledger_common_caller(&machine->ledger, payer.node, group_at(flight, i)->payer.node);
    payer.node = sp_ledger_callee(&machine->ledger, payer.node, SP_FUNCTION_UNRESOLVED);
    payer.row = SP_NO_INDEX;
    return payer;
}

static void charge_stall(SpMachine *machine, SpThread *thread, uint64_t until)
{
    SpInFlight *flight = thread->in_flight;
    while (flight->oldest < flight->end &&
           flight->n_ops - group_at(flight, flight->oldest)->first_op > thread->cpu->n_in_flight)
        flight->oldest++;
    if (flight->oldest == flight->end) {
        sp_spend(machine, thread, until, SP_TICKS);
        return;
    }
    SpPayer payer = {0};
    if (!find_culprit(flight, &payer)) {
        payer = unresolved_payer(machine, flight);
        machine->facts.has_unresolved_time = true;
    }
    machine->facts.has_unresolved_time |=
        payer.row == SP_NO_INDEX && thread->meter.row != SP_NO_INDEX;
    sp_spend_on(machine, thread, payer, until, SP_TICKS);
}

static bool is_first_time(uint64_t recent[N_RECENT], uint64_t key)
{
    uint64_t *slot = &recent[sp_hash_mix(key, 0) % N_RECENT];
    bool is_first = *slot != key;
    *slot = key;
    return is_first;
}

/* Charges the time before `op` was fetched, but for what is its own. */
static void charge_wait(SpMachine *machine, SpThread *thread, const SpOp *op, bool did_squash)
{
    SpInFlight *flight = thread->in_flight;
    const SpCpu *cpu = thread->cpu;
    uint64_t start = thread->meter.tick;
    uint64_t line = op->site.place.pc >> CACHE_LINE_BITS;
    bool changes_line = line != thread->step.pc >> CACHE_LINE_BITS;
    bool has_branched = thread->step.flow != SP_FLOW_NEXT;
    bool is_cold = changes_line && is_first_time(flight->lines, line);
    bool is_new_branch =
        changes_line && has_branched && is_first_time(flight->branches, thread->step.pc);
    if (op->tick <= start + cpu->cycle) {
        sp_spend(machine, thread, op->tick, SP_TICKS);
        return;
    }

    /* Only a full pipeline holds fetch back. If it can't be, fetch waited for itself. */
    bool may_be_full = flight->n_ops - flight->emptied_at >= cpu->n_in_flight * 3 / 8;
    bool is_long = op->tick - start >= MISS_CYCLES * cpu->cycle;
    if (is_long && changes_line && (is_cold || !may_be_full)) {
        if (op->sequence ? did_squash : is_new_branch)
            sp_spend(machine, thread, op->tick, SP_TICKS);
        run_dry(flight);
        return;
    }
    bool may_have_squashed = op->sequence ? did_squash : has_branched;
    sp_spend(machine, thread,
             MIN(op->tick, start + (may_have_squashed ? FLUSH_CYCLES : 1) * cpu->cycle), SP_TICKS);
    if (thread->meter.tick < op->tick)
        charge_stall(machine, thread, op->tick);
    if (is_long && !may_be_full)
        run_dry(flight);
}

void sp_run_fetched(SpMachine *machine, const SpOp *op)
{
    SpThread *thread = op->site.thread;
    const SpOperation *operation = &op->site.operation;
    if (G_UNLIKELY(!thread->in_flight))
        thread->in_flight = g_new0(SpInFlight, 1);
    SpInFlight *flight = thread->in_flight;

    bool begins = sp_begins_instruction(thread, &op->site);
    bool is_charged = begins && sp_arrive(machine, thread, &op->site, op->tick);
    bool did_squash = !is_charged && op->sequence && sp_count_squash(thread, op);
    if (op->sequence)
        thread->last_op = (SpLastOp){op->sequence, op->tick};
    if (is_charged)
        run_dry(flight);
    else if (begins && op->tick != SP_NO_TICK)
        charge_wait(machine, thread, op, did_squash);

    sp_run_line(machine, &op->site, begins, op->address);
    if (begins)
        sp_spend(machine, thread, op->tick, SP_TICKS);
    if (operation->part == SP_PART_MACRO && !machine->facts.hides_micro_ops)
        return;
    flight->n_ops++;
    if ((operation->traits.touches_memory || operation->traits.divides) && thread->stack.depth)
        add_suspect(flight, thread, &operation->traits);
}

#include "stats/trace/cpu_model.h"

#define USUAL_CYCLE 500
#define USUAL_REORDER_BUFFER_SIZE 192

/* What the queues before the reorder buffer hold, in gem5's default O3. */
#define FRONT_END_SIZE 64

#define LONG_GAP_CYCLES 32
#define STALL_CYCLES 8
#define CACHE_LINE_SIZE 64
#define RECORDS_TO_LOOK_FOR 16

/* A CPU with fewer is taken to be like its namesakes. */
#define ENOUGH_INSTRUCTIONS 200
#define ENOUGH_LINES 1000

/* Minor commits two instructions a cycle, unless it is told otherwise. */
#define WIDE_GROUP 3

typedef struct {
    uint64_t cycle; /* 0 if no two ticks differ */
    uint64_t n_instructions;
    uint64_t n_paired; /* those that share a tick with the one before */
    uint64_t n_wide;   /* and with the one before that */
    uint64_t n_stalls; /* long gaps that no fetch can explain */
    uint64_t n_stalls_before_access;
    uint64_t n_stalls_after_access;
    bool has_commit_lines;
    bool has_pipe_view;
    bool has_sequence;
    bool has_micro_ops;
    bool has_macro_ops;
} Evidence;

static const SpOp *op_at(const GArray *ops, guint index)
{
    return &g_array_index(ops, SpOp, index);
}

static bool is_of(const SpOp *op, const SpCpu *cpu)
{
    return op->site.thread && op->site.thread->cpu == cpu;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* O3PipeView's stages are whole cycles after their fetch. Returns 0 if there are none. */
static uint64_t find_step_of_stages(const GArray *ops)
{
    uint64_t step = 0;
    const SpOp *fetch = NULL;
    for (guint i = 0; i < ops->len; i++) {
        const SpOp *op = op_at(ops, i);
        if (op->site.operation.kind == SP_LINE_FETCH)
            fetch = op;
        else if (op->site.operation.kind > SP_LINE_FETCH && fetch && op->tick > fetch->tick)
            step = common_divisor(op->tick - fetch->tick, step);
    }
    return step;
}

/* The least step between the ticks of lines of one kind. */
static uint64_t find_cycle(const GArray *ops, const SpCpu *cpu)
{
    uint64_t last[SP_LINE_FETCH + 1] = {SP_NO_TICK, SP_NO_TICK, SP_NO_TICK};
    uint64_t least = UINT64_MAX;
    for (guint i = 0; i < ops->len; i++) {
        const SpOp *op = op_at(ops, i);
        if (!is_of(op, cpu) || op->tick == SP_NO_TICK)
            continue;
        uint64_t *before = &last[op->site.operation.kind];
        if (op->tick > *before)
            least = MIN(least, op->tick - *before);
        *before = op->tick;
    }
    return least == UINT64_MAX ? 0 : least;
}

/* Whether O3PipeView has a record of the operation that this Exec line is of. */
static bool has_record(const GArray *ops, const SpOp *op)
{
    for (guint i = 0; i < ops->len; i++) {
        const SpOp *fetch = op_at(ops, i);
        if (fetch->site.operation.kind == SP_LINE_FETCH && sp_op_is_recorded_by(op, fetch))
            return true;
    }
    return false;
}

static void weigh_gap(Evidence *evidence, const SpOp *before, const SpOp *op)
{
    uint64_t line = op->site.place.pc / CACHE_LINE_SIZE;
    if (op->tick <= before->tick || (op->tick - before->tick) / STALL_CYCLES < evidence->cycle ||
        before->site.operation.flow != SP_FLOW_NEXT ||
        before->site.place.pc / CACHE_LINE_SIZE != line)
        return;
    evidence->n_stalls++;
    evidence->n_stalls_before_access += op->site.operation.traits.touches_memory;
    evidence->n_stalls_after_access += before->site.operation.traits.touches_memory;
}

static Evidence gather(const GArray *ops, const SpCpu *cpu)
{
    Evidence evidence = {.cycle = find_cycle(ops, cpu)};
    const SpOp *before = NULL;
    const SpOp *last_instruction = NULL;
    uint64_t group = 0;
    for (guint i = 0; i < ops->len; i++) {
        const SpOp *op = op_at(ops, i);
        if (!is_of(op, cpu))
            continue;
        SpOperation operation = op->site.operation;
        evidence.has_commit_lines |= operation.kind == SP_LINE_COMMIT && op->tick != SP_NO_TICK;
        if (operation.kind != SP_LINE_EXEC || op->tick == SP_NO_TICK)
            continue;
        evidence.has_sequence |= op->sequence != 0;
        evidence.has_micro_ops |= operation.part >= SP_PART_FIRST_MICRO;
        evidence.has_macro_ops |= operation.part == SP_PART_MACRO;
        if (before)
            weigh_gap(&evidence, before, op);
        bool follows_macro = before && before->site.operation.part == SP_PART_MACRO;
        before = op;
        if (operation.part > SP_PART_FIRST_MICRO ||
            (operation.part == SP_PART_FIRST_MICRO && follows_macro))
            continue;
        group = last_instruction && last_instruction->tick == op->tick ? group + 1 : 1;
        last_instruction = op;
        if (evidence.n_instructions++ < RECORDS_TO_LOOK_FOR && !evidence.has_pipe_view)
            evidence.has_pipe_view = has_record(ops, op);
        evidence.n_paired += group > 1;
        evidence.n_wide += group >= WIDE_GROUP;
    }
    return evidence;
}

/* O3 fetches several instructions at a tick, and its stalls show anywhere. On Minor they show just
 * before a load, and on a simple CPU just after it. */
static SpStamps infer(const Evidence *evidence)
{
    if (evidence->n_wide * 10 > evidence->n_instructions)
        return SP_STAMP_FETCH;
    bool stalls_before = evidence->n_stalls_before_access * 3 >= evidence->n_stalls * 2;
    if (evidence->n_paired * 50 > evidence->n_instructions)
        return stalls_before ? SP_STAMP_COMMIT : SP_STAMP_FETCH;
    bool hides_micro_ops = evidence->has_macro_ops && !evidence->has_micro_ops;
    bool is_single_issue =
        stalls_before && !hides_micro_ops &&
        evidence->n_stalls_before_access > 2 * evidence->n_stalls_after_access + 3;
    return is_single_issue ? SP_STAMP_COMMIT : SP_STAMP_BEGIN;
}

static bool are_namesakes(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static const SpCpu *decided_namesake(const GPtrArray *cpus, const SpCpu *cpu)
{
    for (guint i = 0; i < cpus->len; i++) {
        const SpCpu *other = cpus->pdata[i];
        if (other->stamps && are_namesakes(other->name, cpu->name))
            return other;
    }
    return NULL;
}

static SpStamps choose_stamps(const SpCpu *cpu, const Evidence *evidence, const SpCpuConfig *config,
                              const SpCpu *namesake)
{
    if (!*cpu->name || evidence->has_pipe_view)
        return SP_STAMP_PIPE_VIEW;
    if (namesake && namesake->stamps == SP_STAMP_PIPE_VIEW && !evidence->n_instructions)
        return SP_STAMP_PIPE_VIEW;
    if (evidence->has_commit_lines)
        return SP_STAMP_COMMIT_RATE;
    if (!evidence->n_instructions && !namesake)
        return SP_STAMP_BEGIN;
    if (config && config->stamps && (!namesake || config->stamps != SP_STAMP_FETCH))
        return config->stamps;
    return namesake ? namesake->stamps : infer(evidence);
}

/* `namesake` is NULL unless the evidence is too thin. */
static void decide(SpCpu *cpu, const Evidence *evidence, const SpCpuConfig *config,
                   const SpCpu *namesake)
{
    cpu->stamps = choose_stamps(cpu, evidence, config, namesake);
    cpu->cycle = evidence->cycle ? evidence->cycle : USUAL_CYCLE;
    if (namesake)
        cpu->cycle = MIN(cpu->cycle, namesake->cycle);
    bool is_sure_of_cycle = evidence->n_instructions >= ENOUGH_INSTRUCTIONS;
    cpu->long_gap = CLAMP(cpu->cycle, USUAL_CYCLE, is_sure_of_cycle ? UINT32_MAX : USUAL_CYCLE) *
                    LONG_GAP_CYCLES;
    cpu->has_sequence = cpu->stamps == SP_STAMP_PIPE_VIEW ||
                        (cpu->stamps >= SP_STAMP_FETCH &&
                         (evidence->has_sequence || (namesake && namesake->has_sequence)));
    cpu->front_end_cycles = config ? config->front_end_cycles : 0;
    bool knows_size = config && config->reorder_buffer_size;
    cpu->n_in_flight =
        FRONT_END_SIZE + (knows_size ? config->reorder_buffer_size : USUAL_REORDER_BUFFER_SIZE);
}

void sp_decide_cpu_models(const GPtrArray *cpus, const GArray *ops, GHashTable *configs)
{
    for (int takes_thin = false; takes_thin <= true; takes_thin++) {
        for (guint i = 0; i < cpus->len; i++) {
            SpCpu *cpu = cpus->pdata[i];
            if (cpu->stamps)
                continue;
            Evidence evidence = gather(ops, cpu);
            bool is_thin = evidence.n_instructions < ENOUGH_INSTRUCTIONS;
            if (takes_thin || !is_thin)
                decide(cpu, &evidence, g_hash_table_lookup(configs, cpu->name),
                       is_thin ? decided_namesake(cpus, cpu) : NULL);
            /* In a few lines, no two fetches may be a single cycle apart. */
            if (takes_thin && cpu->stamps == SP_STAMP_PIPE_VIEW && ops->len < ENOUGH_LINES)
                cpu->cycle = common_divisor(cpu->cycle, find_step_of_stages(ops));
        }
    }
}

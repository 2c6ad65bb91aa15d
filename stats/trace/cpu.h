/* One CPU of a trace, and what the ticks on its lines mean, which depends on gem5's model of it. */
#pragma once

#include "stats/trace/events.h"
#include "stats/trace/ledger.h"

/* More than any core commits in one cycle. */
#define SP_MAX_COMMIT_LINES 128

typedef enum {
    SP_STAMP_UNDECIDED,
    SP_STAMP_BEGIN,       /* the simple CPUs */
    SP_STAMP_COMMIT,      /* Minor */
    SP_STAMP_FETCH,       /* O3 */
    SP_STAMP_COMMIT_RATE, /* O3, with a CommitRate line after each cycle's commits */
    SP_STAMP_PIPE_VIEW,   /* O3, with O3PipeView's record of each operation */
} SpStamps;

typedef struct {
    SpStamps stamps;
    uint64_t long_gap; /* a longer wait for an instruction may be no stall: see gaps.h */
    uint64_t cycle;    /* in ticks */
    char *name;        /* "" if O3PipeView's lines are all there is */
    uint32_t index;
    uint32_t n_threads;
    uint32_t n_in_flight;      /* the most operations between fetch and commit */
    uint32_t front_end_cycles; /* from fetch to dispatch; 0 if unknown */
    bool has_sequence;         /* its operations are numbered as they are fetched */

    uint64_t longest_stall;
    uint64_t shortest_latency; /* from fetch to commit */
    uint64_t n_unseen_cycles;  /* in which only operations without a line committed */
    uint64_t last_commit_line; /* its tick */
    uint32_t n_committing;
    SpOp *committing; /* those of the cycle that is being read */
} SpCpu;

SpCpu *sp_cpu_new(SpSpan name, uint32_t index);
void sp_cpu_free(SpCpu *cpu);

static inline bool sp_cpu_has_commit_times(const SpCpu *cpu)
{
    return cpu->stamps >= SP_STAMP_COMMIT_RATE;
}

/* The kind of time that a sleep is. The reorder buffer is empty, and no squash is to blame. */
static inline SpExecCost sp_cpu_idle_time(const SpCpu *cpu)
{
    return sp_cpu_has_commit_times(cpu) ? SP_DRAINED : SP_TICKS;
}

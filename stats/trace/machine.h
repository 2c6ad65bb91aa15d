/* All that the replay of one trace keeps. */
#pragma once

#include "stats/format/split.h"
#include "stats/format/tick_range.h"
#include "stats/trace/threads.h"
#include "stats/trace/timeline.h"

/* Each interval of each CPU, task or mode becomes a profile. */
#define SP_MAX_INTERVAL_PROFILES 200000

/* What any line has shown of the run, and of the flags that gem5 ran with. */
typedef struct {
    bool has_exec_lines;
    bool has_pipe_view;
    bool has_macro_ops;
    bool has_micro_ops;
    bool hides_micro_ops; /* an instruction that has them was printed without them */
    bool has_classes;
    bool has_symbols;
    bool has_kernel_symbols;
    bool has_user_code;
    bool has_thumb; /* named by the trace alone */
    SpIsa isa;      /* SP_ISA_OTHER if calls and returns can't be told */

    uint64_t first_tick; /* SP_NO_TICK if there is none */
    uint64_t last_tick;
    uint64_t total_ticks;
    bool restarted;
    bool overflowed;
    bool was_too_deep;
    bool has_too_many_intervals;
    bool mixes_pipelines; /* O3PipeView's records are of several cores or threads */
    bool lost_commits;    /* CommitRate's lines stop while Exec's go on */
    bool has_unresolved_time;
    bool ignores_model;  /* of some CPU, as the options asked */
    bool is_full_system; /* by config.ini */
    bool hides_kernel;   /* it has run, but none of its lines is printed */
} SpTraceFacts;

/* A stretch of time in which no thread printed a line, as tracing was off. */
typedef struct {
    uint64_t start;
    uint64_t end;
} SpHole;

typedef struct {
    SpTraceFacts facts;
    SpCodeMap code;
    SpLedger ledger;
    SpThreads threads;
    SpTimeline *timeline; /* NULL unless it is wanted */
    GArray *holes;        /* of SpHole, in order */
    uint64_t shortest_hole;

    SpTickRange range;
    uint64_t interval; /* 0 for none */
    SpSplit split;
} SpMachine;

/* Borrows `options`. Clear `machine` even if this fails. */
bool sp_machine_init(SpMachine *machine, const SpReadOptions *options, GError **error);
void sp_machine_clear(SpMachine *machine);

/* Adds what a line that has run shows to the facts. */
void sp_machine_note(SpMachine *machine, const SpSite *site);

/* Whose profile a thread's cost belongs in: its CPU's, its task's, or that of a mode of its CPU. */
uint32_t sp_machine_owner(const SpMachine *machine, const SpThread *thread, bool in_kernel);

/* The caller frees it. A task is given `number`, as the ids have gaps once a trace is read. */
char *sp_machine_owner_name(const SpMachine *machine, uint32_t owner, uint32_t task_number);

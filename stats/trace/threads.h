/* The hardware threads of a trace, and which of them are one program before and after a CPU
 * switch. */
#pragma once

#include "stats/trace/cpu.h"
#include "stats/trace/guest.h"

/* The threads that may take over from each other: those with the same system, CPU number and
 * thread number. */
typedef struct {
    SpThread *last_to_run;
} SpSeat;

/* An instruction that the stack has not followed yet, as the next may show it to be in another
 * function: see sp_mend_thumb_entry(). */
typedef struct {
    bool exists;
    SpStep from;
    SpPlace place;
} SpHeld;

/* Where a thread's time stands, and what it has run up since it was last billed. */
typedef struct {
    uint64_t tick;        /* time is charged up to here; SP_NO_TICK if it isn't running */
    uint64_t window_end;  /* where the range of ticks or an interval next begins or ends */
    SpExecCosts unbilled; /* by the top frame and `row` */
    uint32_t row;
    uint32_t parts[2]; /* of the ledger, for user and kernel mode; SP_NO_INDEX until needed */
    uint32_t tracks[2];
    const SpTask *task; /* that those were found for */
    bool is_in_range;
    uint64_t interval;
    uint64_t billed_until;
    uint64_t first_tick;
} SpMeter;

/* A call of the kernel's switch routine that has yet to change the task. */
typedef struct {
    bool is_under_way;
    bool has_set_task;
    SpSymbolId routine;
    uint64_t first_load; /* 0 until there is one */
} SpTaskSwitch;

/* The last operation that an O3 thread committed. */
typedef struct {
    uint64_t sequence; /* 0 if unknown */
    uint64_t fetched;
} SpLastOp;

typedef struct SpInFlight SpInFlight;

struct SpThread {
    SpCpu *cpu;
    SpSeat *seat;

    /* The latest instruction. */
    SpStep step;
    SpSymbolId function; /* SP_NO_SYMBOL if there is none, or it is held */
    bool awaits_micro_ops;
    bool may_be_waiting;     /* for memory, where no micro-op is printed that would show it */
    bool skips_no_operation; /* the trace shows that no line before the next is missing */

    SpMeter meter;
    SpStack stack;
    SpGuest *guest;
    SpHeld held;
    SpTaskSwitch task_switch;
    SpLastOp last_op;
    SpInFlight *in_flight; /* only for an O3 CPU without commit times */

    uint32_t index;  /* among all threads */
    uint32_t number; /* on its CPU */
    bool has_switched;
    uint64_t tick_at_switch; /* its tick when another thread took over */
};

static inline bool sp_thread_has_run(const SpThread *thread)
{
    return thread->stack.depth || thread->held.exists;
}

typedef struct {
    GPtrArray *cpus; /* as they appear */
    GPtrArray *threads;
    GPtrArray *tasks;
    GHashTable *guests; /* by the name of the system */
    uint32_t n_named_systems;

    SpLedger *ledger;
    SpThread *last_found;
    SpStrings cpu_names;
    SpIntMap index; /* (CPU, thread number) → thread */
    GHashTable *seats;
} SpThreads;

void sp_threads_init(SpThreads *threads, SpLedger *ledger);
void sp_threads_clear(SpThreads *threads);

/* The thread that ran `line`, added if it is new. */
SpThread *sp_threads_find(SpThreads *threads, const SpExecLine *line);

typedef enum {
    SP_HANDOVER_NONE,
    SP_HANDOVER_SWITCH,   /* the thread takes the program over */
    SP_HANDOVER_MISTAKEN, /* it goes on with its own, so the other never took that over */
} SpHandover;

/* What it means that `thread` runs `next` at `tick`, after `old`, which shares its seat. */
SpHandover sp_thread_handover(const SpThread *thread, const SpThread *old, const SpPlace *next,
                              uint64_t tick);

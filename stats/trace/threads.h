/* The hardware threads of a trace, and which of them are one program before and after a CPU
 * switch. */
#pragma once

#include "stats/trace/events.h"
#include "stats/trace/stack.h"

/* The threads that may take over from each other: those with the same system, CPU number and
 * thread number. */
typedef struct {
    SpThread *last_to_run;
} SpSeat;

/* An instruction that the stack has not followed yet, as the next may show it to be in another
 * function: see sp_mend_thumb_entry(). */
typedef struct {
    bool exists;
    bool is_counted;
    SpStep from;
    SpPlace place;
} SpHeld;

struct SpThread {
    SpSeat *seat;
    SpStack stack;

    /* The latest instruction. */
    SpStep step;
    SpSymbolId function; /* SP_NO_SYMBOL if there is none, or it is held */
    uint32_t line;
    uint64_t tick; /* SP_NO_TICK if no interval is open */
    bool is_counted;
    bool awaits_micro_ops;
    bool may_have_delay_slot;

    SpExecCosts unbilled; /* by the top frame and `line` */
    SpHeld held;
    uint64_t first_tick;
    bool has_switched;
    uint64_t tick_at_switch; /* `tick`, when another thread took over */
};

static inline bool sp_thread_has_run(const SpThread *thread)
{
    return thread->stack.depth || thread->held.exists;
}

typedef struct {
    GPtrArray *ledgers; /* one a CPU, as they appear */
    GPtrArray *threads;

    const SpCodeMap *code;
    SpStrings cpu_names;
    SpIntMap index; /* (CPU, thread number) → thread */
    GHashTable *seats;
} SpThreads;

void sp_threads_init(SpThreads *threads, const SpCodeMap *code);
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

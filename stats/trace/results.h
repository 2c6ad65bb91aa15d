/* What a trace comes to once it has been replayed: profiles and notes, or why there are none. */
#pragma once

#include "stats/trace/ledger.h"

/* What any line has shown of the run, and of the flags that gem5 ran with. */
typedef struct {
    bool has_macro_ops;
    bool has_micro_ops;
    bool has_classes;
    bool has_control; /* calls and returns can be told */
    bool has_symbols;
    bool has_thumb; /* named by the trace alone */

    uint64_t first_tick; /* SP_NO_TICK if there is none */
    uint64_t last_tick;
    bool restarted;
    bool overflowed;
    bool was_too_deep;
} SpTraceFacts;

/* Adds a profile to `reading` for each of `ledgers` that has a cost. */
bool sp_add_trace_results(SpReading *reading, const GPtrArray *ledgers, const SpCodeMap *code,
                          const SpTraceFacts *facts, GError **error);

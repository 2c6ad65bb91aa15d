/* The costs of one CPU while its trace is read, and the profile that they end as. */
#pragma once

#include "stats/trace/code_map.h"

typedef enum {
    SP_TICKS,
    SP_INSTS,
    SP_UOPS,
    SP_LOADS,
    SP_STORES,
    SP_N_EXEC_METRICS,
} SpExecMetric;

typedef struct {
    SpCost of[SP_N_EXEC_METRICS];
} SpExecCosts;

/* The tree's symbols are the functions of `code`. Its root stands for all that is outside the
 * region of interest, and costs nothing. */
typedef struct {
    char *cpu;
    const SpCodeMap *code;
    SpCallTree tree;
    SpCosts lines; /* row of code->lines × metric */
} SpLedger;

SpLedger *sp_ledger_new(SpSpan cpu, const SpCodeMap *code);
void sp_ledger_free(SpLedger *ledger);

/* The node for `function` when it is entered from `caller`. */
SpNodeId sp_ledger_callee(SpLedger *ledger, SpNodeId caller, SpSymbolId function);

void sp_ledger_count_call(SpLedger *ledger, SpNodeId node);

/* `line` may be SP_NO_INDEX. */
void sp_ledger_charge(SpLedger *ledger, SpNodeId node, uint32_t line, const SpExecCosts *costs);

/* What a trace's flags let it tell. */
typedef struct {
    bool has_metric[SP_N_EXEC_METRICS];
    bool has_stacks;
} SpExecContents;

/* NULL if nothing was charged. */
SpProfile *sp_ledger_profile(const SpLedger *ledger, const SpExecContents *contents);

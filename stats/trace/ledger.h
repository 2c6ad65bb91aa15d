/* The costs of a trace while it is read. All CPUs and tasks share one tree of stacks, so a stack
 * can move between them as it is. Costs are kept by part: each part ends as one profile. */
#pragma once

#include "stats/trace/code_map.h"

/* The kinds of time come first. A profile's `ticks` is their sum. */
typedef enum {
    SP_TICKS, /* in a state that the trace doesn't tell */
    SP_COMPUTING,
    SP_STALLED,
    SP_FLUSHED,
    SP_DRAINED,
    SP_INSTS,
    SP_UOPS,
    SP_LOADS,
    SP_STORES,
    SP_MISPREDICTS,
    SP_ENTRIES, /* calls */
    SP_N_EXEC_COSTS,
} SpExecCost;

typedef struct {
    uint64_t of[SP_N_EXEC_COSTS];
} SpExecCosts;

typedef struct {
    uint32_t part;
    uint32_t subject; /* a node of the tree, or a row of the instructions */
    uint32_t older;   /* the part's account before this one, or SP_NO_INDEX */
    SpExecCosts costs;
} SpAccount;

/* Starts zeroed. */
typedef struct {
    SpAccount *items;
    uint32_t count;
    uint32_t capacity;
    SpIntMap index;   /* (part, subject) → account */
    uint32_t *latest; /* by subject: the account that was last used, which saves most lookups */
    uint32_t n_subjects;
} SpAccounts;

typedef struct {
    uint32_t owner; /* a CPU, a task, or a mode of a CPU */
    uint64_t interval;
    uint32_t newest_of_stacks; /* these two start chains of accounts */
    uint32_t newest_of_instructions;
    uint64_t untraced;
    bool lacks_states; /* as one of its CPUs does */
    bool lacks_mispredicts;
} SpLedgerPart;

/* The tree's symbols are the functions of `code`. Its root stands for all that is outside the
 * region of interest, and costs nothing. */
typedef struct {
    const SpCodeMap *code;
    SpCallTree tree;
    GArray *depths; /* of uint32_t, by node */
    GArray *parts;  /* of SpLedgerPart, as they appear */
    SpIntMap interval_numbers;
    SpIntMap part_index; /* (owner, the number of an interval) → part */
    SpAccounts stacks;
    SpAccounts instructions;
} SpLedger;

void sp_ledger_init(SpLedger *ledger, const SpCodeMap *code);
void sp_ledger_clear(SpLedger *ledger);

/* The node for `function` when it is entered from `caller`. */
SpNodeId sp_ledger_callee(SpLedger *ledger, SpNodeId caller, SpSymbolId function);

static inline uint32_t sp_ledger_depth(const SpLedger *ledger, SpNodeId node)
{
    return g_array_index(ledger->depths, uint32_t, node);
}

/* The innermost frame that two stacks share. */
SpNodeId sp_ledger_common_caller(const SpLedger *ledger, SpNodeId a, SpNodeId b);

/* The number of that part, added if there is none. */
uint32_t sp_ledger_find_part(SpLedger *ledger, uint32_t owner, uint64_t interval);

static inline SpLedgerPart *sp_ledger_part(const SpLedger *ledger, uint32_t part)
{
    return &g_array_index(ledger->parts, SpLedgerPart, part);
}

/* `row` is the instruction, or SP_NO_INDEX. */
void sp_ledger_charge(SpLedger *ledger, uint32_t part, SpNodeId node, uint32_t row,
                      const SpExecCosts *costs);

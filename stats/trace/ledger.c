#include "stats/trace/ledger.h"

#define FIRST_CAPACITY 256

void sp_ledger_init(SpLedger *ledger, const SpCodeMap *code)
{
    *ledger = (SpLedger){
        .code = code,
        .depths = g_array_new(false, true, sizeof(uint32_t)),
        .parts = g_array_new(false, false, sizeof(SpLedgerPart)),
    };
    sp_call_tree_init(&ledger->tree);
    g_array_set_size(ledger->depths, 1);
}

static void clear_accounts(SpAccounts *accounts)
{
    g_free(accounts->items);
    g_free(accounts->latest);
    sp_int_map_clear(&accounts->index);
}

void sp_ledger_clear(SpLedger *ledger)
{
    sp_call_tree_clear(&ledger->tree);
    g_array_unref(ledger->depths);
    g_array_unref(ledger->parts);
    sp_int_map_clear(&ledger->interval_numbers);
    sp_int_map_clear(&ledger->part_index);
    clear_accounts(&ledger->stacks);
    clear_accounts(&ledger->instructions);
}

SpNodeId sp_ledger_callee(SpLedger *ledger, SpNodeId caller, SpSymbolId function)
{
    if (caller == SP_ROOT_NODE && ledger->code->options->roi &&
        !sp_code_map_function(ledger->code, function)->is_roi)
        return SP_ROOT_NODE;
    SpNodeId node = sp_call_tree_child(&ledger->tree, caller, function);
    if (node == ledger->depths->len)
        g_array_append_vals(ledger->depths, &(uint32_t){sp_ledger_depth(ledger, caller) + 1}, 1);
    return node;
}

/* A callee's number is above its caller's. */
SpNodeId sp_ledger_common_caller(const SpLedger *ledger, SpNodeId a, SpNodeId b)
{
    while (a != b) {
        if (a > b)
            a = ledger->tree.nodes[a].parent;
        else
            b = ledger->tree.nodes[b].parent;
    }
    return a;
}

uint32_t sp_ledger_find_part(SpLedger *ledger, uint32_t owner, uint64_t interval)
{
    SpIntMap *numbers = &ledger->interval_numbers;
    uint32_t number = sp_int_map_add(numbers, interval, (uint32_t)numbers->count);
    uint32_t index =
        sp_int_map_add(&ledger->part_index, sp_pair_key(owner, number), ledger->parts->len);
    if (index == ledger->parts->len) {
        SpLedgerPart part = {
            .owner = owner,
            .interval = interval,
            .newest_of_stacks = SP_NO_INDEX,
            .newest_of_instructions = SP_NO_INDEX,
        };
        g_array_append_val(ledger->parts, part);
    }
    return index;
}

static void make_room(SpAccounts *accounts, uint32_t subject)
{
    if (accounts->count == accounts->capacity) {
        accounts->capacity = MAX(accounts->capacity * 2, FIRST_CAPACITY);
        accounts->items = g_renew(SpAccount, accounts->items, accounts->capacity);
    }
    if (subject >= accounts->n_subjects) {
        uint32_t count = subject * 2 + FIRST_CAPACITY;
        accounts->latest = g_renew(uint32_t, accounts->latest, count);
        memset(accounts->latest + accounts->n_subjects, 0,
               (count - accounts->n_subjects) * sizeof *accounts->latest);
        accounts->n_subjects = count;
    }
}

static SpAccount *find_account(SpAccounts *accounts, uint32_t part, uint32_t subject,
                               uint32_t *newest)
{
    make_room(accounts, subject);
    uint32_t index = sp_int_map_add(&accounts->index, sp_pair_key(part, subject), accounts->count);
    if (index == accounts->count) {
        accounts->items[accounts->count++] = (SpAccount){part, subject, *newest, {{0}}};
        *newest = index;
    }
    accounts->latest[subject] = index;
    return &accounts->items[index];
}

static inline void add_costs(SpAccounts *accounts, uint32_t part, uint32_t subject,
                             uint32_t *newest, const SpExecCosts *restrict costs)
{
    SpAccount *account =
        subject < accounts->n_subjects ? &accounts->items[accounts->latest[subject]] : NULL;
    if (!account || account->part != part || account->subject != subject)
        account = find_account(accounts, part, subject, newest);
    for (unsigned kind = 0; kind < SP_N_EXEC_COSTS; kind++)
        account->costs.of[kind] += costs->of[kind];
}

void sp_ledger_charge(SpLedger *ledger, uint32_t part, SpNodeId node, uint32_t row,
                      const SpExecCosts *costs)
{
    if (node == SP_ROOT_NODE)
        return;
    SpLedgerPart *chains = sp_ledger_part(ledger, part);
    add_costs(&ledger->stacks, part, node, &chains->newest_of_stacks, costs);
    if (row != SP_NO_INDEX)
        add_costs(&ledger->instructions, part, row, &chains->newest_of_instructions, costs);
}

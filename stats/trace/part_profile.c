#include "stats/trace/part_profile.h"

static const struct {
    SpExecCost kind;
    const char *name;
    const char *unit;
} metrics[] = {
    {SP_TICKS, "ticks", "ticks"},     {SP_INSTS, "insts", "insts"},
    {SP_UOPS, "uops", "uops"},        {SP_LOADS, "loads", "loads"},
    {SP_STORES, "stores", "stores"},  {SP_COMPUTING, "computing", "ticks"},
    {SP_STALLED, "stalled", "ticks"}, {SP_FLUSHED, "flushed", "ticks"},
    {SP_DRAINED, "drained", "ticks"}, {SP_MISPREDICTS, "mispredicts", "mispredicts"},
};

typedef struct {
    SpPartReader *reader;
    const SpLedger *ledger;
    const SpLedgerPart *part;
    SpProfile *profile;
    SpExecCost kinds[G_N_ELEMENTS(metrics)]; /* by the profile's metric */
} Copier;

void sp_part_reader_clear(SpPartReader *reader)
{
    g_free(reader->copies);
}

static bool has_metric(const SpExecContents *contents, const SpLedgerPart *part, SpExecCost kind)
{
    switch (kind) {
    case SP_TICKS:
        return contents->has_ticks;
    case SP_INSTS:
        return true;
    case SP_UOPS:
        return contents->has_uops;
    case SP_LOADS:
    case SP_STORES:
        return contents->has_uops && contents->has_classes;
    case SP_MISPREDICTS:
        return contents->has_uops && !part->lacks_mispredicts;
    default:
        return contents->has_ticks && !part->lacks_states;
    }
}

static void add_metrics(Copier *copier)
{
    /* The states must add up to the ticks, so any time without one leaves them all out. */
    SpLedgerPart part = *copier->part;
    const SpAccount *accounts = copier->ledger->stacks.items;
    for (uint32_t index = part.newest_of_stacks; index != SP_NO_INDEX;
         index = accounts[index].older)
        part.lacks_states |= accounts[index].costs.of[SP_TICKS] != 0;

    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        if (!has_metric(&copier->reader->contents, &part, metrics[i].kind))
            continue;
        SpMetricId id = sp_profile_add_metric(copier->profile, metrics[i].name, metrics[i].unit, 0);
        copier->kinds[id] = metrics[i].kind;
    }
}

static uint64_t cost_of(const SpExecCosts *costs, SpExecCost kind)
{
    uint64_t cost = costs->of[kind];
    for (SpExecCost state = SP_COMPUTING; kind == SP_TICKS && state <= SP_DRAINED; state++)
        cost += costs->of[state];
    return cost;
}

static bool is_empty(const SpAccount *account)
{
    return memcmp(&account->costs, &(SpExecCosts){{0}}, sizeof account->costs) == 0;
}

static void copy_costs(const Copier *copier, SpCosts *to, size_t row, const SpAccount *account)
{
    for (SpMetricId id = 0; id < copier->profile->n_metrics; id++)
        sp_costs_add(to, row, id, (SpCost)cost_of(&account->costs, copier->kinds[id]));
}

static SpSymbolId copy_symbol(const Copier *copier, SpSymbolId function)
{
    const SpCodeMap *code = copier->ledger->code;
    bool is_marked = code->has_kernel && sp_code_map_function(code, function)->is_users;
    return sp_symbols_add_at(&copier->profile->symbols,
                             sp_span_of(sp_code_map_name(code, function)),
                             sp_span_of(is_marked ? SP_USER_CODE : ""), 0);
}

static int compare_numbers(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* The accounts of a chain that have a cost, oldest first. */
static GArray *list_accounts(const SpAccounts *accounts, uint32_t newest)
{
    GArray *list = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t index = newest; index != SP_NO_INDEX; index = accounts->items[index].older) {
        if (!is_empty(&accounts->items[index]))
            g_array_append_val(list, index);
    }
    g_array_sort(list, compare_numbers);
    return list;
}

static const SpAccount *account_at(const SpAccounts *accounts, const GArray *list, guint index)
{
    return &accounts->items[g_array_index(list, uint32_t, index)];
}

/* The nodes of the accounts and all their callers, callers first. Marks them in `copies`. */
static GArray *list_nodes(const Copier *copier, const GArray *accounts)
{
    const SpLedger *ledger = copier->ledger;
    SpNodeId *copies = copier->reader->copies;
    GArray *nodes = g_array_new(false, false, sizeof(SpNodeId));
    for (guint i = 0; i < accounts->len; i++) {
        SpNodeId node = account_at(&ledger->stacks, accounts, i)->subject;
        for (; node != SP_ROOT_NODE && !copies[node]; node = ledger->tree.nodes[node].parent) {
            copies[node] = SP_NO_NODE;
            g_array_append_val(nodes, node);
        }
    }
    g_array_sort(nodes, compare_numbers);
    return nodes;
}

static void copy_tree(const Copier *copier, const GArray *accounts)
{
    const SpLedger *ledger = copier->ledger;
    SpCallTree *tree = &copier->profile->tree;
    SpNodeId *copies = copier->reader->copies;
    g_autoptr(GArray) nodes = list_nodes(copier, accounts);
    for (guint i = 0; i < nodes->len; i++) {
        SpNodeId id = g_array_index(nodes, SpNodeId, i);
        SpNode node = ledger->tree.nodes[id];
        copies[id] =
            sp_call_tree_child(tree, copies[node.parent], copy_symbol(copier, node.symbol));
    }
    for (guint i = 0; i < accounts->len; i++) {
        const SpAccount *account = account_at(&ledger->stacks, accounts, i);
        SpNodeId copy = copies[account->subject];
        copy_costs(copier, &tree->self, copy, account);
        sp_costs_add(&tree->calls, copy, SP_CALLS, (SpCost)account->costs.of[SP_ENTRIES]);
    }
    for (guint i = 0; i < nodes->len; i++)
        copies[g_array_index(nodes, SpNodeId, i)] = SP_ROOT_NODE;
    copier->profile->has_calls = true;
}

static void copy_flat(const Copier *copier, const GArray *accounts)
{
    const SpLedger *ledger = copier->ledger;
    for (guint i = 0; i < accounts->len; i++) {
        const SpAccount *account = account_at(&ledger->stacks, accounts, i);
        SpSymbolId symbol = copy_symbol(copier, ledger->tree.nodes[account->subject].symbol);
        copy_costs(copier, &copier->profile->graph->self, symbol, account);
    }
}

static void copy_instruction(const Copier *copier, const SpAccount *account)
{
    const SpInstructionCosts *from = &copier->ledger->code->instructions;
    const SpInstruction *instruction = &from->rows[account->subject];
    SpProfile *profile = copier->profile;
    SpSymbolId symbol = copy_symbol(copier, instruction->symbol);
    uint32_t row =
        sp_instruction_costs_copy(&profile->instructions, from, account->subject, symbol);
    copy_costs(copier, &profile->instructions.self, row, account);

    const SpInterned *file = &from->strings.items[instruction->file];
    if (file->length == 0)
        return;
    SpSourceLine line = {symbol, sp_strings_add_interned(&profile->lines.files, file),
                         instruction->line};
    copy_costs(copier, &profile->lines.self, sp_line_costs_row(&profile->lines, line), account);
}

SpProfile *sp_part_profile(SpPartReader *reader, uint32_t part, const char *name)
{
    const SpLedger *ledger = reader->ledger;
    Copier copier = {.reader = reader, .ledger = ledger, .part = sp_ledger_part(ledger, part)};
    g_autoptr(GArray) stacks = list_accounts(&ledger->stacks, copier.part->newest_of_stacks);
    if (stacks->len == 0 && !copier.part->untraced)
        return NULL;
    if (!reader->copies)
        reader->copies = g_new0(SpNodeId, ledger->tree.count);

    bool has_stacks = reader->contents.has_stacks;
    copier.profile = sp_profile_new(name, has_stacks ? SP_SHAPE_TREE : SP_SHAPE_FLAT);
    copier.profile->untraced = (SpCost)copier.part->untraced;
    copier.profile->has_tasks = ledger->code->has_kernel;
    add_metrics(&copier);
    if (has_stacks)
        copy_tree(&copier, stacks);
    else
        copy_flat(&copier, stacks);

    g_autoptr(GArray) rows =
        list_accounts(&ledger->instructions, copier.part->newest_of_instructions);
    for (guint i = 0; i < rows->len; i++)
        copy_instruction(&copier, account_at(&ledger->instructions, rows, i));
    return copier.profile;
}

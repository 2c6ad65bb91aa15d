#include "stats/trace/ledger.h"

static const char *const metric_names[SP_N_EXEC_METRICS] = {"ticks", "insts", "uops", "loads",
                                                            "stores"};

SpLedger *sp_ledger_new(SpSpan cpu, const SpCodeMap *code)
{
    SpLedger *ledger = g_new0(SpLedger, 1);
    ledger->cpu = g_strndup(cpu.data, cpu.length);
    ledger->code = code;
    sp_call_tree_init(&ledger->tree);
    return ledger;
}

void sp_ledger_free(SpLedger *ledger)
{
    g_free(ledger->cpu);
    sp_call_tree_clear(&ledger->tree);
    sp_costs_clear(&ledger->lines);
    g_free(ledger);
}

SpNodeId sp_ledger_callee(SpLedger *ledger, SpNodeId caller, SpSymbolId function)
{
    if (caller == SP_ROOT_NODE && ledger->code->options->roi &&
        !sp_code_map_function(ledger->code, function)->is_roi)
        return SP_ROOT_NODE;
    return sp_call_tree_child(&ledger->tree, caller, function);
}

void sp_ledger_count_call(SpLedger *ledger, SpNodeId node)
{
    if (node != SP_ROOT_NODE)
        sp_costs_add(&ledger->tree.calls, node, SP_CALLS, 1);
}

static void add_costs(SpCosts *table, size_t row, const SpExecCosts *costs)
{
    for (unsigned metric = 0; metric < SP_N_EXEC_METRICS; metric++)
        sp_costs_add(table, row, metric, costs->of[metric]);
}

void sp_ledger_charge(SpLedger *ledger, SpNodeId node, uint32_t line, const SpExecCosts *costs)
{
    if (node == SP_ROOT_NODE)
        return;
    add_costs(&ledger->tree.self, node, costs);
    if (line != SP_NO_INDEX)
        add_costs(&ledger->lines, line, costs);
}

static bool has_cost(const SpCosts *table, size_t row)
{
    for (unsigned metric = 0; metric < SP_N_EXEC_METRICS; metric++) {
        if (sp_costs_get(table, row, metric))
            return true;
    }
    return false;
}

static void copy_costs(SpCosts *to, size_t to_row, const SpCosts *from, size_t from_row,
                       const SpExecContents *contents)
{
    unsigned column = 0;
    for (unsigned metric = 0; metric < SP_N_EXEC_METRICS; metric++) {
        if (contents->has_metric[metric])
            sp_costs_add(to, to_row, column++, sp_costs_get(from, from_row, metric));
    }
    to->overflowed |= from->overflowed;
}

static SpSymbolId copy_symbol(SpProfile *profile, const SpLedger *ledger, SpSymbolId function)
{
    return sp_symbols_copy(&profile->symbols, &ledger->code->symbols, function, NULL);
}

/* Leaves out the stacks that only ran outside the range of ticks. */
static void copy_tree(SpProfile *profile, const SpLedger *ledger, const SpExecContents *contents)
{
    const SpCallTree *tree = &ledger->tree;
    g_autofree bool *is_needed = g_new0(bool, tree->count);
    for (SpNodeId id = tree->count - 1; id > SP_ROOT_NODE; id--) {
        is_needed[id] |= has_cost(&tree->self, id);
        is_needed[tree->nodes[id].parent] |= is_needed[id];
    }
    g_autofree SpNodeId *copies = g_new0(SpNodeId, tree->count);
    for (SpNodeId id = 1; id < tree->count; id++) {
        if (!is_needed[id])
            continue;
        SpNode node = tree->nodes[id];
        copies[id] = sp_call_tree_append(&profile->tree, copies[node.parent],
                                         copy_symbol(profile, ledger, node.symbol));
        copy_costs(&profile->tree.self, copies[id], &tree->self, id, contents);
        sp_costs_add_row(&profile->tree.calls, copies[id], &tree->calls, id);
    }
    profile->has_calls = true;
}

static void copy_flat(SpProfile *profile, const SpLedger *ledger, const SpExecContents *contents)
{
    const SpCallTree *tree = &ledger->tree;
    for (SpNodeId id = 1; id < tree->count; id++) {
        if (has_cost(&tree->self, id))
            copy_costs(&profile->graph->self, copy_symbol(profile, ledger, tree->nodes[id].symbol),
                       &tree->self, id, contents);
    }
}

static void copy_lines(SpProfile *profile, const SpLedger *ledger, const SpExecContents *contents)
{
    const SpLineCosts *lines = &ledger->code->lines;
    for (uint32_t row = 0; row < lines->count; row++) {
        if (!has_cost(&ledger->lines, row))
            continue;
        SpSourceLine line = lines->rows[row];
        line.symbol = copy_symbol(profile, ledger, line.symbol);
        line.file = sp_strings_add_interned(&profile->lines.files, &lines->files.items[line.file]);
        copy_costs(&profile->lines.self, sp_line_costs_row(&profile->lines, line), &ledger->lines,
                   row, contents);
    }
}

SpProfile *sp_ledger_profile(const SpLedger *ledger, const SpExecContents *contents)
{
    g_autoptr(SpProfile) profile =
        sp_profile_new(ledger->cpu, contents->has_stacks ? SP_SHAPE_TREE : SP_SHAPE_FLAT);
    for (unsigned metric = 0; metric < SP_N_EXEC_METRICS; metric++) {
        if (contents->has_metric[metric])
            sp_profile_add_metric(profile, metric_names[metric], metric_names[metric], 0);
    }
    if (contents->has_stacks)
        copy_tree(profile, ledger, contents);
    else
        copy_flat(profile, ledger, contents);
    copy_lines(profile, ledger, contents);
    return sp_symbols_count(&profile->symbols) ? g_steal_pointer(&profile) : NULL;
}

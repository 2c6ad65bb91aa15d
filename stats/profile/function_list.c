#include "stats/profile/function_list.h"

#include <stdlib.h>

const char *const sp_state_names[SP_N_STATES] = {"computing", "stalled", "flushed", "drained"};

/* By size, as a profile of differences has negative costs. */
static int falling(int64_t a, int64_t b)
{
    uint64_t x = sp_value_integer(a).magnitude;
    uint64_t y = sp_value_integer(b).magnitude;
    return (x < y) - (x > y);
}

static int compare_rows(const void *a, const void *b, void *data)
{
    const SpFunctionCost *x = a;
    const SpFunctionCost *y = b;
    SpFunctionOrder order = *(const SpFunctionOrder *)data;
    int result = 0;
    if (order == SP_BY_TOTAL)
        result = falling(x->total, y->total);
    if (order == SP_BY_CALLS)
        result = falling(x->calls, y->calls);
    if (result == 0 && order != SP_BY_NAME)
        result = falling(x->self, y->self);
    if (result == 0 && order != SP_BY_NAME)
        result = falling(x->total, y->total);
    return result ? result : strcmp(x->label, y->label);
}

/* The symbol table also has those that only PC samples name, or that a filter took out. */
static bool *find_present(const SpProfile *profile, const SpCallGraph *graph)
{
    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    bool *present = g_new0(bool, n_symbols);
    for (SpNodeId node = 1; node < profile->tree.count; node++)
        present[profile->tree.nodes[node].symbol] = true;
    for (SpSymbolId id = 0; profile->shape != SP_SHAPE_TREE && id < n_symbols; id++) {
        present[id] = profile->shape == SP_SHAPE_GRAPH || sp_costs_get(&graph->calls, id, SP_CALLS);
        for (SpMetricId metric = 0; metric < profile->n_metrics; metric++)
            present[id] |= sp_costs_get(&graph->self, id, metric) != 0;
    }
    return present;
}

static void keep_text(SpFunctionList *list, SpFunctionCost *row)
{
    bool is_plain = row->label == row->name;
    row->name = g_string_chunk_insert(list->text, row->name);
    row->label = is_plain ? row->name : g_string_chunk_insert(list->text, row->label);
    row->file = *row->file ? g_string_chunk_insert_const(list->text, row->file) : "";
}

SpFunctionList *sp_function_list_new(const SpProfile *profile, SpMetricId metric,
                                     SpFunctionOrder order, size_t limit)
{
    const SpSymbols *symbols = &profile->symbols;
    g_autoptr(SpCallGraph) graph = sp_profile_function_costs(profile);
    g_autofree bool *present = find_present(profile, graph);

    SpFunctionList *list = g_new0(SpFunctionList, 1);
    SpMetricId instructions = 0;
    list->has_instructions = g_str_equal(profile->metrics[metric].name, "ticks") &&
                             sp_profile_find_metric(profile, "insts", &instructions, NULL);
    SpMetricId states[SP_N_STATES] = {0};
    list->has_states = list->has_instructions;
    for (size_t i = 0; i < SP_N_STATES && list->has_states; i++)
        list->has_states = sp_profile_find_metric(profile, sp_state_names[i], &states[i], NULL);
    list->rows = g_new(SpFunctionCost, sp_symbols_count(symbols) + 1);
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        if (!present[id])
            continue;
        list->rows[list->count++] = (SpFunctionCost){
            .label = sp_symbols_label(symbols, id),
            .name = sp_symbols_name(symbols, id),
            .file = sp_symbols_file(symbols, id),
            .self = sp_costs_get(&graph->self, id, metric),
            .total = sp_costs_get(&graph->total, id, metric),
            .calls = sp_costs_get(&graph->calls, id, SP_CALLS),
            .primitive_calls = sp_costs_get(&graph->calls, id, SP_PRIMITIVE_CALLS),
            .instructions = sp_costs_get(&graph->self, id, instructions),
        };
        for (size_t i = 0; i < SP_N_STATES && list->has_states; i++)
            list->rows[list->count - 1].states[i] = sp_costs_get(&graph->self, id, states[i]);
    }
    qsort_r(list->rows, list->count, sizeof *list->rows, compare_rows, &order);

    if (limit && list->count > limit) {
        list->n_left_out = list->count - limit;
        list->count = limit;
        list->rows = g_renew(SpFunctionCost, list->rows, limit);
    }
    list->text = g_string_chunk_new(256);
    for (size_t i = 0; i < list->count; i++)
        keep_text(list, &list->rows[i]);
    return list;
}

static void add_named(SpFunctionList *list, const char *name, SpCost cost)
{
    const char *kept = g_string_chunk_insert(list->text, name);
    list->rows[list->count++] =
        (SpFunctionCost){.label = kept, .name = kept, .file = "", .self = cost};
}

SpFunctionList *sp_function_list_of_instructions(const SpProfile *profile, SpMetricId metric)
{
    const SpSymbols *symbols = &profile->symbols;
    const SpInstructionCosts *instructions = &profile->instructions;
    SpFunctionList *list = g_new0(SpFunctionList, 1);
    list->rows = g_new(SpFunctionCost, (size_t)instructions->count + sp_symbols_count(symbols) + 1);
    list->text = g_string_chunk_new(1024);

    g_auto(SpCosts) placed = {0};
    g_autofree bool *is_listed = g_new0(bool, sp_symbols_count(symbols) + 1);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t row = 0; row < instructions->count; row++) {
        const SpInstruction *at = &instructions->rows[row];
        SpCost cost = sp_costs_get(&instructions->self, row, metric);
        g_string_printf(name, "%s+%u", sp_symbols_label(symbols, at->symbol), at->offset);
        add_named(list, name->str, cost);
        sp_costs_add(&placed, at->symbol, 0, cost);
        is_listed[at->symbol] = true;
    }
    g_autoptr(SpCallGraph) graph = sp_profile_function_costs(profile);
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        SpCost rest = sp_costs_get(&graph->self, id, metric) - sp_costs_get(&placed, id, 0);
        g_string_printf(name, "%s%s", sp_symbols_label(symbols, id),
                        is_listed[id] ? "+unresolved" : "");
        if (rest)
            add_named(list, name->str, rest);
    }
    return list;
}

void sp_function_list_free(SpFunctionList *list)
{
    if (!list)
        return;
    g_string_chunk_free(list->text);
    g_free(list->rows);
    g_free(list);
}

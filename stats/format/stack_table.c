#include "stats/format/stack_table.h"

#include "stats/format/limits.h"

bool sp_stack_table_place(SpStackTable *table, SpProfile *profile, uint32_t part, uint32_t frame,
                          SpNodeId *node, GError **error)
{
    *node = SP_ROOT_NODE;
    if (frame == SP_ROOT_NODE) {
        SpSymbolId unknown = sp_symbols_add(&profile->symbols, sp_span_of(SP_UNKNOWN_SYMBOL));
        *node = sp_call_tree_child(&profile->tree, SP_ROOT_NODE, unknown);
    }
    if (!table->chain)
        table->chain = g_array_new(false, false, sizeof(uint32_t));
    GArray *chain = g_array_set_size(table->chain, 0);
    for (; frame != SP_ROOT_NODE; frame = table->frames[frame].parent) {
        SpNodeId known = sp_int_map_find(&table->placed, sp_pair_key(part, frame));
        if (known != SP_NO_INDEX) {
            *node = known;
            break;
        }
        if (chain->len == table->n_frames)
            return sp_fail(error, "a stack frame of '%s' is its own caller",
                           sp_symbols_name(table->symbols, table->frames[frame].symbol));
        g_array_append_val(chain, frame);
    }

    for (guint i = chain->len; i > 0; i--) {
        frame = g_array_index(chain, uint32_t, i - 1);
        SpSymbolId symbol =
            sp_symbols_copy(&profile->symbols, table->symbols, table->frames[frame].symbol, NULL);
        *node = sp_call_tree_child(&profile->tree, *node, symbol);
        sp_int_map_add(&table->placed, sp_pair_key(part, frame), *node);
    }
    return sp_stacks_within_limit(table->placed.count, error) &&
           sp_costs_within_limit(table->placed.count, profile, error);
}

void sp_stack_table_clear(SpStackTable *table)
{
    sp_int_map_clear(&table->placed);
    g_clear_pointer(&table->chain, g_array_unref);
}

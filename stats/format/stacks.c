#include "stats/format/stacks.h"

#include "stats/profile/merge.h"

static SpProfile *stacks_of_flat(const SpProfile *flat)
{
    SpProfile *stacks = sp_profile_new_like(flat, SP_SHAPE_TREE);
    for (SpSymbolId symbol = 0; symbol < sp_symbols_count(&flat->symbols); symbol++) {
        SpNodeId node = sp_call_tree_append(&stacks->tree, SP_ROOT_NODE, symbol);
        sp_costs_add_row(&stacks->tree.self, node, &flat->graph->self, symbol);
    }
    return stacks;
}

SpProfile *sp_stacks_to_write(const SpWriting *writing, const char *format, GError **error)
{
    const SpProfile *profile = writing->profile;
    if (profile->shape == SP_SHAPE_GRAPH) {
        sp_fail(error,
                "%s needs whole stacks, and this profile has only arcs from callers to callees; "
                "add -p to write each function's self cost, or use --to callgrind",
                format);
        return NULL;
    }
    if (profile->shape == SP_SHAPE_FLAT)
        return stacks_of_flat(profile);
    return sp_profile_merge(&profile, 1, NULL, error);
}

static int compare_names(const void *a, const void *b, void *data)
{
    const SpProfile *profile = data;
    const SpNode *nodes = profile->tree.nodes;
    return strcmp(sp_symbols_label(&profile->symbols, nodes[*(const SpNodeId *)a].symbol),
                  sp_symbols_label(&profile->symbols, nodes[*(const SpNodeId *)b].symbol));
}

SpTreeWalk sp_stacks_walk(const SpProfile *stacks)
{
    return sp_tree_walk_start(&stacks->tree, compare_names, (void *)stacks);
}

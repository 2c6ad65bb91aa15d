#include "stats/profile/call_tree.h"

#define FIRST_CAPACITY 16

void sp_call_tree_init(SpCallTree *tree)
{
    *tree = (SpCallTree){.n_indexed = 1};
    sp_call_tree_append(tree, SP_NO_NODE, SP_NO_SYMBOL);
}

void sp_call_tree_clear(SpCallTree *tree)
{
    g_free(tree->nodes);
    sp_costs_clear(&tree->self);
    sp_costs_clear(&tree->calls);
    sp_int_map_clear(&tree->children);
    *tree = (SpCallTree){0};
}

SpNodeId sp_call_tree_append(SpCallTree *tree, SpNodeId parent, SpSymbolId symbol)
{
    if (tree->count == tree->capacity) {
        tree->capacity = MAX(tree->capacity * 2, FIRST_CAPACITY);
        tree->nodes = g_renew(SpNode, tree->nodes, tree->capacity);
    }
    tree->nodes[tree->count] = (SpNode){parent, symbol};
    return tree->count++;
}

SpNodeId sp_call_tree_child(SpCallTree *tree, SpNodeId parent, SpSymbolId symbol)
{
    for (; tree->n_indexed < tree->count; tree->n_indexed++) {
        SpNode appended = tree->nodes[tree->n_indexed];
        sp_int_map_add(&tree->children, sp_pair_key(appended.parent, appended.symbol),
                       tree->n_indexed);
    }
    SpNodeId child = sp_int_map_add(&tree->children, sp_pair_key(parent, symbol), tree->count);
    if (child == tree->count) {
        sp_call_tree_append(tree, parent, symbol);
        tree->n_indexed++;
    }
    return child;
}

SpCost *sp_call_tree_totals(const SpCallTree *tree, SpMetricId metric)
{
    SpCost *totals = g_new0(SpCost, tree->count);
    for (SpNodeId node = tree->count - 1; node > SP_ROOT_NODE; node--) {
        totals[node] += sp_costs_get(&tree->self, node, metric);
        totals[tree->nodes[node].parent] += totals[node];
    }
    return totals;
}

SpTreeWalk sp_tree_walk_start(const SpCallTree *tree, GCompareDataFunc compare, void *data)
{
    SpTreeWalk walk = {
        .node = SP_ROOT_NODE,
        .entering = true,
        .tree = tree,
        .first_child = g_new(SpNodeId, tree->count),
        .next_sibling = g_new(SpNodeId, tree->count),
    };
    g_autofree SpNodeId *order = g_new(SpNodeId, tree->count);
    for (SpNodeId node = 0; node < tree->count; node++) {
        order[node] = node;
        walk.first_child[node] = walk.next_sibling[node] = SP_NO_NODE;
    }
    if (compare)
        g_qsort_with_data(order + 1, (int)tree->count - 1, sizeof *order, compare, data);

    for (uint32_t left = tree->count; left > 1; left--) {
        SpNodeId node = order[left - 1];
        SpNodeId parent = tree->nodes[node].parent;
        walk.next_sibling[node] = walk.first_child[parent];
        walk.first_child[parent] = node;
    }
    return walk;
}

bool sp_tree_walk_next(SpTreeWalk *walk)
{
    SpNodeId next = (walk->entering ? walk->first_child : walk->next_sibling)[walk->node];
    if (next != SP_NO_NODE) {
        walk->depth += walk->entering;
        walk->node = next;
        walk->entering = true;
    } else if (walk->entering) {
        walk->entering = false;
    } else if (walk->node != SP_ROOT_NODE) {
        walk->node = walk->tree->nodes[walk->node].parent;
        walk->depth--;
    }
    return walk->node != SP_ROOT_NODE;
}

void sp_tree_walk_skip_children(SpTreeWalk *walk)
{
    walk->first_child[walk->node] = SP_NO_NODE;
}

void sp_tree_walk_clear(SpTreeWalk *walk)
{
    g_free(walk->first_child);
    g_free(walk->next_sibling);
}

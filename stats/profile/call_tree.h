/* A calling-context tree in arrays. Parents come before their children, so every walk is a loop,
 * however deep the tree. */
#pragma once

#include "stats/profile/costs.h"
#include "stats/profile/symbols.h"

typedef uint32_t SpNodeId;

/* The root is no function: it has SP_NO_SYMBOL and no cost, and the outermost frames are its
 * children. (The `top` of a gem5 .dat file is an ordinary frame under it.) */
#define SP_ROOT_NODE 0
#define SP_NO_NODE SP_NO_INDEX

typedef struct {
    SpNodeId parent;
    SpSymbolId symbol;
} SpNode;

typedef struct {
    SpNode *nodes;
    uint32_t count;
    SpCosts self;  /* node × metric */
    SpCosts calls; /* node × 1 */

    uint32_t capacity;
    SpIntMap children; /* (parent, symbol) → node, for the first `n_indexed` nodes */
    uint32_t n_indexed;
} SpCallTree;

void sp_call_tree_init(SpCallTree *tree);
void sp_call_tree_clear(SpCallTree *tree);

/* A new node, even if `parent` already has a child with this symbol. */
SpNodeId sp_call_tree_append(SpCallTree *tree, SpNodeId parent, SpSymbolId symbol);

/* The child of `parent` with this symbol, added if there is none. */
SpNodeId sp_call_tree_child(SpCallTree *tree, SpNodeId parent, SpSymbolId symbol);

/* Each node's own cost plus its descendants'. The caller frees the array. */
SpCost *sp_call_tree_totals(const SpCallTree *tree, SpMetricId metric);

/* A depth-first walk that enters and leaves every node but the root:
 *
 *     g_auto(SpTreeWalk) walk = sp_tree_walk_start(tree, NULL, NULL);
 *     while (sp_tree_walk_next(&walk))
 *         if (walk.entering) ...
 */
typedef struct {
    SpNodeId node;
    bool entering;
    uint32_t depth; /* 1 for an outermost frame */

    const SpCallTree *tree;
    SpNodeId *first_child; /* SP_NO_NODE ends these two chains */
    SpNodeId *next_sibling;
} SpTreeWalk;

/* Siblings come in the order that `compare` gives two SpNodeId pointers, or else as added. */
SpTreeWalk sp_tree_walk_start(const SpCallTree *tree, GCompareDataFunc compare, void *data);
bool sp_tree_walk_next(SpTreeWalk *walk);

/* On entering a node: passes over its descendants. It is still left. */
void sp_tree_walk_skip_children(SpTreeWalk *walk);

void sp_tree_walk_clear(SpTreeWalk *walk);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpTreeWalk, sp_tree_walk_clear)

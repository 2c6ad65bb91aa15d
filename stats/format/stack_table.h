/* For files whose samples point into one table of stacks, which all their threads share. */
#pragma once

#include "stats/profile/profile.h"

/* Start it zeroed but for the first three fields. */
typedef struct {
    const SpNode *frames; /* the first is the root; a parent may come after its child */
    uint32_t n_frames;
    const SpSymbols *symbols; /* of `frames` */

    SpIntMap placed; /* (part, frame) → node */
    GArray *chain;
} SpStackTable;

/* Finds or adds the stack that ends at `frame` in `profile`, which is the part numbered `part`.
 * An empty stack is the function `unknown`. */
bool sp_stack_table_place(SpStackTable *table, SpProfile *profile, uint32_t part, uint32_t frame,
                          SpNodeId *node, GError **error);

void sp_stack_table_clear(SpStackTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpStackTable, sp_stack_table_clear)

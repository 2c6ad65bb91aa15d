/* Makes a smaller tree from a profile's. The result has no samples or line costs, as those don't
 * say which stack they came from. */
#pragma once

#include "stats/profile/merge.h"

typedef enum {
    SP_NODE_KEEP,
    SP_NODE_PASS,   /* loses its cost; stays as a frame only if something under it is kept */
    SP_NODE_FOLD,   /* its cost and callees go to its caller */
    SP_NODE_REMOVE, /* loses its cost; its callees go to its caller */
} SpNodeFate;

/* `fates` has an SpNodeFate for each node. Symbols keep their numbers. */
SpProfile *sp_profile_subtree(const SpProfile *profile, const uint8_t *fates);

/* Folds each subtree that costs less than `fraction` of the whole into its caller, and forgets the
 * symbols left unused. Totals stay as they were. */
SpProfile *sp_profile_prune(const SpProfile *profile, SpMetricId metric, double fraction);

/* Whether a user's `wanted` means the function `name`: as it is, or renamed (if `rename` isn't
 * NULL), with or without its parameter list. */
bool sp_function_is_named(const char *name, const char *wanted, SpRename rename);

/* Replaces `*profile` by what ran under `function`, which becomes the outermost frame.
 * Fails if there are no stacks, or no such function. */
bool sp_profile_keep_under(SpProfile **profile, const char *function, SpRename rename,
                           GError **error);

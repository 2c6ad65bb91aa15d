/* What the readers of profiles hold at most, so that a small compressed file can't exhaust memory.
 * docs/formats.md lists these. */
#pragma once

#include "stats/profile/profile.h"

#define SP_MAX_STACKS 4000000   /* distinct ones: the nodes of a call tree */
#define SP_MAX_NAMES 2000000    /* distinct functions, frames or timers */
#define SP_MAX_NAME_MIB 128     /* all their text */
#define SP_MAX_RECORDS 20000000 /* samples or entries, in the formats that must keep each */
#define SP_MAX_PARTS 65536      /* processes or threads */

/* Fails, naming `what`, if `count` is past `limit`. */
static inline bool sp_within_limit(size_t count, size_t limit, const char *what, GError **error)
{
    return G_LIKELY(count <= limit) || sp_fail(error, "more than the limit of %zu %s", limit, what);
}

static inline bool sp_tree_within_limit(const SpCallTree *tree, GError **error)
{
    return sp_within_limit(tree->count - 1, SP_MAX_STACKS, "distinct stacks", error);
}

static inline bool sp_names_within_limit(const SpStrings *names, GError **error)
{
    return sp_within_limit(names->count, SP_MAX_NAMES, "distinct names", error) &&
           sp_within_limit(names->n_bytes >> 20, SP_MAX_NAME_MIB, "MiB of names", error);
}

/* Adds profiles together. */
#pragma once

#include "stats/profile/profile.h"

/* A symbol's new name, which the caller frees; NULL keeps the old one. */
typedef char *(*SpRename)(const char *name);

/* The sum of one or more profiles, with the CPU name of the first. It holds what all of them hold:
 * the poorest shape, and the metrics that they share. Each must have the first one's main metric,
 * and different units never merge. `rename` may be NULL. */
SpProfile *sp_profile_merge(const SpProfile *const *parts, size_t count, SpRename rename,
                            GError **error);

/* Adds `part` to `*sum`, as sp_profile_merge() would, but in time that follows the part alone.
 * Call sp_profile_finish() after the last. */
bool sp_profile_add(SpProfile **sum, const SpProfile *part, GError **error);

/* What the readers of profiles hold at most, so that a small compressed file can't exhaust memory.
 * docs/limits.md lists these. */
#pragma once

#include "stats/profile/profile.h"

#define SP_MAX_STACKS 4000000  /* distinct ones: the nodes of a call tree. Also arcs and lines */
#define SP_MAX_COSTS 40000000  /* those, times the metrics */
#define SP_MAX_NAMES 2000000   /* distinct functions, frames or timers */
#define SP_MAX_NAME_MIB 128    /* all their text */
#define SP_MAX_RECORDS 8000000 /* samples or entries, in the formats that must keep each */
#define SP_MAX_PARTS 150000    /* processes or threads that are kept apart */
#define SP_MAX_PART_METRICS 1000000 /* those, times the metrics */

/* `reduce` writes the trees of whole machines. */
#define SP_MAX_DAT_STACKS 8000000

static inline bool sp_stacks_within_limit(size_t count, GError **error)
{
    return sp_within_limit(count, SP_MAX_STACKS, "distinct stacks", error);
}

static inline bool sp_names_within_limit(const SpStrings *names, GError **error)
{
    return sp_within_limit(names->count, SP_MAX_NAMES, "distinct names", error) &&
           sp_within_limit(names->n_bytes >> 20, SP_MAX_NAME_MIB, "MiB of names", error);
}

/* For `count` rows with a cost for each metric. */
static inline bool sp_costs_within_limit(size_t count, const SpProfile *profile, GError **error)
{
    return sp_within_limit(count * profile->n_metrics, SP_MAX_COSTS, "separate costs", error);
}

/* All that a profile holds, but for the number of its stacks. */
static inline bool sp_profile_within_limits(const SpProfile *profile, GError **error)
{
    size_t n_rows = MAX(profile->tree.count, sp_symbols_count(&profile->symbols));
    return sp_names_within_limit(&profile->symbols.keys, error) &&
           sp_names_within_limit(&profile->lines.files, error) &&
           sp_within_limit(profile->lines.count, SP_MAX_STACKS, "source lines", error) &&
           sp_costs_within_limit(n_rows + profile->lines.count, profile, error);
}

/* Groups that stand side by side can be compared only if they are over the same members. A design
 * that never ran the slowest benchmark would otherwise have the best mean. */
#pragma once

#include "stats/measure/partition.h"

/* Two sets of borrowed SpRow. */
typedef struct {
    GHashTable *set_aside; /* sound rows whose like some other group lacks */
    GHashTable *uncommon;  /* all rows of the groups that are over unlike sets */
} SpCommonSet;

SpCommonSet sp_common_set_new(void);
void sp_common_set_clear(SpCommonSet *common);

/* For the groups of rows that agree on `keep`. Members are alike if they agree on the other axes
 * from their names that vary inside some group, repeats aside. Groups that share no member, such as
 * suites, don't affect each other. */
void sp_find_common_set(SpCommonSet *common, const SpResults *results, SpAxes keep, SpNotes *notes);

/* Makes the last row of `groups` partial, if it was made from `rows` of an unlike set. */
void sp_mark_if_uncommon(const SpCommonSet *common, SpResults *groups, const GPtrArray *rows);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpCommonSet, sp_common_set_clear)

/* Steps that collapse rows into groups. Each dump, CPU and interval stays a row of its own. */
#pragma once

#include "stats/measure/partition.h"

/* One group, while its values from one source are made. */
typedef struct {
    const SpResults *results; /* that the members are in */
    SpRow *row;
    SpSource source;
    const GPtrArray *members; /* the sound ones */
    GArray *cells;            /* of SpNewCell, for the row */
    SpNotes *notes;
} SpGroup;

typedef struct {
    SpAxes keep;    /* with SP_AXIS_UNNAMED, groups are named like their jobs */
    bool needs_all; /* a group that lost a member is missing, not partial */
    /* Groups that stand side by side use only the members that all of them have. */
    bool takes_common_set;
    void (*combine)(const SpGroup *group, const void *data);
    const void *data;
    const char *summary;
} SpGrouping;

SpResults *sp_collapse(SpResults *results, const SpGrouping *grouping, SpNotes *notes);

/* Whether every member has a value in the walk's column. If only some do, a note says so. */
bool sp_group_has_values(const SpGroup *group, const SpColumnWalk *walk);

/* Replaces `*value` if the walk's column is a percentile or the mean of a distribution: it becomes
 * that of the members' samples together. The members are runs, and `weights` may be NULL. */
void sp_group_merge_samples(const SpGroup *group, const SpColumnWalk *walk, const double *weights,
                            SpValue *value);

/* The mean over the axes `repeats`, within each experiment. Its name is its jobs' without those
 * axes. An axis from config.ini keeps jobs apart only if it is among `named`. */
SpResults *sp_average_repeats(SpResults *results, SpAxes repeats, SpAxes named, SpNotes *notes);

/* Collapses all axes but `keep`. `summary` is a name from summary.h, which the table borrows. */
SpResults *sp_summarize_groups(SpResults *results, SpAxes keep, const char *summary,
                               SpNotes *notes);

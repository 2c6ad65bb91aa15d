/* Finds each row's baseline within its own table, for --normalize and --baseline alike. */
#pragma once

#include "stats/measure/partition.h"

typedef struct {
    const char *flag; /* for messages */
    const char *text; /* AXIS=VALUE; NULL if there is no rule */
    guint axis; /* a baseline has `value` on this axis, which may be the job or an inner one */
    const char *value;
    bool has_match;
    SpAxes match; /* it agrees with the row on these; by default, on all others from the names */
} SpBaselineRule;

static inline bool sp_row_is_baseline(const SpRow *row, const SpBaselineRule *rule)
{
    return sp_axis_value_matches(sp_row_axis(row, rule->axis), rule->value);
}

/* The baseline of each row, or NULL where it has none. It is an error if there is no baseline at
 * all, or if a row could have two. */
GPtrArray *sp_find_baselines(const SpResults *results, const SpBaselineRule *rule, GError **error);

/* Whether filters removed every job that would have met this baseline. */
bool sp_partners_were_left_out(const SpResults *results, const SpBaselineRule *rule,
                               const SpRow *baseline);

/* A baseline that lacks a partner for one value of the rule's axis, which other baselines have. */
typedef struct {
    const SpRow *baseline; /* NULL if there is no hole */
    const char *value;
    guint n_values; /* that the axis has, the baselines' included */
} SpHole;

/* In a table of runs, for a rule on an axis of the jobs. Partners need not agree on the axes
 * `ignored`, and a job that a filter removed leaves no hole. */
SpHole sp_find_hole(const SpResults *results, const SpBaselineRule *rule, SpAxes ignored);

/* Each value over its baseline's. A share becomes one of the baseline's total. A row whose baseline
 * is lacking or failed is missing. */
SpResults *sp_normalize(SpResults *results, const SpBaselineRule *rule, SpNotes *notes,
                        GError **error);

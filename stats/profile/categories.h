/* Sorts the cost of a profile into categories. In a tree, each sample goes to its innermost
 * categorised frame; in other data, to its own symbol; failing that, to the default.
 * So the parts sum to the total. */
#pragma once

#include "stats/profile/profile.h"
#include "stats/profile/rules.h"

/* Applies rules, and remembers its answers, since a sweep's runs share most of their symbols.
 * Zero all but `rules`. One thread at a time. */
typedef struct {
    const SpRules *rules;
    SpStrings seen;
    GPtrArray *verdicts; /* of SpRule or NULL, by id in `seen` */
    GError *failure;     /* of a regular expression */
} SpCategorizer;

void sp_categorizer_clear(SpCategorizer *categorizer);

/* The calls below take a regular expression that gives up for no match. This fails if one has since
 * the last check, or does on a symbol of `unmatched`, which may be NULL. */
bool sp_categorizer_check(SpCategorizer *categorizer, const SpProfile *unmatched, GError **error);

/* A category for each row of sp_profile_self_costs(). The caller frees the array. */
SpCategoryId *sp_categorize_rows(SpCategorizer *categorizer, const SpProfile *profile);

typedef struct {
    SpCost *by_stack;  /* for each category, by the rule above */
    SpCost *by_symbol; /* by own symbols alone, for comparing a tree with a profile that has none */
    SpCost unclaimed;  /* the part of `by_stack` that no rule claimed */
} SpBreakdown;

SpBreakdown sp_breakdown(SpCategorizer *categorizer, const SpProfile *profile, SpMetricId metric);
void sp_breakdown_clear(SpBreakdown *breakdown);

/* One symbol's part in a category. */
typedef struct {
    SpCategoryId category;
    SpSymbolId symbol;  /* the frame that a rule claimed, or else the sample's own */
    const SpRule *rule; /* NULL for the default */
    SpCost cost;
} SpClaim;

/* An array of SpClaim, by category and then by falling cost. */
GArray *sp_explain_categories(SpCategorizer *categorizer, const SpProfile *profile,
                              SpMetricId metric);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpCategorizer, sp_categorizer_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpBreakdown, sp_breakdown_clear)

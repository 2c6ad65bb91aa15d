/* The flags that say what to compare and how to judge it. A command takes the tables that mean
 * something to it; all of them fill in one SpCompareFlags. */
#pragma once

#include "stats/cli/profile_flags.h"
#include "stats/compare/checks.h"

typedef struct {
    char **stats;
    bool categories;
    bool symbols;
    bool share;

    const char *baseline;
    const char *match;
    const char *base_metric;
    SpOptionalReal alpha;

    const char *tolerance;

    char **checks;
    char **limits[SP_LIMIT_KINDS];
    bool allow_inconclusive;
    bool skip_nan;
} SpCompareFlags;

#define SP_MEASURE_FLAGS_TITLE "Measures"
#define SP_BASELINE_FLAGS_TITLE "Comparing"
#define SP_LIMIT_FLAGS_TITLE "Limits"

extern const SpFlag sp_measure_flags[];   /* -s, -c, --symbols, --share */
extern const SpFlag sp_baseline_flags[];  /* --baseline, --match, --base-metric, --alpha */
extern const SpFlag sp_tolerance_flags[]; /* --tolerance */
extern const SpFlag sp_limit_flags[];     /* --checks, --max-drop and so on */

/* Adds the limits of --checks, or else of the job file, and then those of the flags. */
bool sp_add_limits(GPtrArray *checks, const SpCompareFlags *flags, const SpJobSet *jobs,
                   GError **error);

/* Adds the measures that -s, -c and --symbols name. */
void sp_add_named_measures(GPtrArray *checks, const SpCompareFlags *flags);

/* The flags that decide what part of a profile counts, as one would type them; "" for none.
 * `system` is the one in effect, or NULL. The caller frees it. */
char *sp_describe_profile_flags(const SpProfileFlags *flags, const char *system);

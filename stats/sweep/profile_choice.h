/* Which profile data the user chose, and the request that follows from that. */
#pragma once

#include "stats/sweep/run_choice.h"

typedef struct {
    char **files;
    SpReadOptions read;
    const char *cpus;
    const char *system;
    bool merge_cpus;
    char **metrics;

    bool flat;
    const char *rules;
    bool no_idle;
    const char *focus;
    const char *ignore;
    const char *hide;
} SpProfileFlags;

/* The one that orders rows and explains changes; NULL for each profile's main one. */
static inline const char *sp_first_metric(const SpProfileFlags *flags)
{
    return flags->metrics ? flags->metrics[0] : NULL;
}

/* The metrics if there are several, and else NULL. */
static inline char *const *sp_several_metrics(const SpProfileFlags *flags)
{
    return flags->metrics && flags->metrics[1] ? flags->metrics : NULL;
}

/* Like sp_load_jobs(), with -f and --system too. */
SpJobSet *sp_load_profile_jobs(const SpRunFlags *runs, const SpProfileFlags *flags,
                               char *const *paths, GError **error);

/* Fills in a zeroed request, all but what is wanted. It loads the rules if `needs_rules`, or if the
 * flags do. */
bool sp_make_profile_request(SpProfileRequest *request, const SpProfileFlags *flags,
                             const SpJobSet *jobs, bool needs_rules, GError **error);

/* Adds a hint to the run if the rules claim less than half of one of its profiles. */
void sp_hint_if_uncategorized(SpRun *run, const SpRules *rules);

/* The flags that decide what part of a profile counts, as one would type them; "" for none.
 * `system` is the one in effect, or NULL. The caller frees it. */
char *sp_describe_profile_flags(const SpProfileFlags *flags, const char *system);

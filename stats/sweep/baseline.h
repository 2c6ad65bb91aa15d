/* A sweep's measures in a JSON file, to stand in for its runs in later comparisons.
 * docs/regressions.md describes the format. */
#pragma once

#include "stats/measure/measures.h"
#include "stats/profile/rules.h"
#include "stats/sweep/stats_request.h"
#include "util/input.h"

#define SP_BASELINE_FORMAT "stats-profile-baseline"
#define SP_BASELINE_VERSION 1

/* How the measures were taken. A later sweep must take its own in the same way. */
typedef struct {
    char *dump;            /* as --dump takes it */
    char **stats;          /* as -s takes them, ending with NULL; NULL if every stat is stored */
    char *profile_options; /* the flags that narrowed the profiles */
    char *rules;           /* from sp_rules_digest() */
} SpBaselineTerms;

typedef struct {
    SpJobSet *jobs;
    SpBaselineTerms terms;
} SpBaseline;

/* Writes the measures of each of `jobs`. */
bool sp_baseline_save(const char *path, const SpJobSet *jobs, SpMeasures *measures,
                      const SpBaselineTerms *terms, GError **error);

/* Whether `path` is a regular file that starts like a baseline, or an empty .json file. */
bool sp_is_baseline_file(const char *path);

/* Puts the runs in `measures`, under the jobs of the result. */
SpBaseline *sp_baseline_read(SpInput *input, SpMeasures *measures, GError **error);
void sp_baseline_free(SpBaseline *baseline);

/* If every stat is stored: replaces each run's by what `request` makes of them. */
void sp_baseline_evaluate(const SpBaseline *baseline, SpMeasures *measures,
                          const SpStatsRequest *request, SpNotes *notes);

/* The same for any two sets of rules that categorise alike. The caller frees it. */
char *sp_rules_digest(const SpRules *rules);

void sp_baseline_terms_clear(SpBaselineTerms *terms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpBaseline, sp_baseline_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpBaselineTerms, sp_baseline_terms_clear)

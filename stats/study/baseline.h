/* A sweep's measures in a JSON file, to stand in for its runs in later comparisons.
 * docs/stored-files.md describes the format. */
#pragma once

#include "jobs/select.h"
#include "stats/measure/results.h"
#include "stats/profile/rules.h"
#include "stats/sweep/stats_request.h"
#include "util/input.h"

#define SP_BASELINE_FORMAT "stats-profile-baseline"
#define SP_BASELINE_VERSION 1

/* Rises when a stored value changes its meaning, though the format doesn't. 1.0.0 wrote none. */
#define SP_BASELINE_EDITION 2

/* A profile's `times`. */
#define SP_COMMIT_TIMES "commit"
#define SP_FIRST_TIMES "1.0.0"

/* How the measures were taken. A later sweep must take its own in the same way. */
typedef struct {
    char *dump;            /* as --dump takes it */
    bool chose_dump;       /* or else it is the last only by default */
    char **stats;          /* as -s takes them, ending with NULL; NULL if every stat is stored */
    char *profile_options; /* the flags that narrowed the profiles */
    char *rules;           /* from sp_rules_digest() */
} SpBaselineTerms;

typedef struct {
    SpJobSet *jobs; /* until its reader takes them */
    SpBaselineTerms terms;
    SpResults *stored;  /* with measures of its own */
    GHashTable *by_job; /* its rows */
    bool is_first_edition;

    /* Costs that were taken in another way than the study's own are left out of its rows. */
    bool has_other_options;
    bool has_other_rules;
} SpBaseline;

/* `runs` has a row for each job. */
bool sp_baseline_save(const char *path, const SpResults *runs, const SpBaselineTerms *terms,
                      GError **error);

/* Whether `path` is a regular file that starts like a baseline, or an empty .json file. */
bool sp_is_baseline_file(const char *path);

/* `texts` keeps the runs' settings. */
SpBaseline *sp_baseline_read(SpInput *input, SpMeasures *texts, GError **error);
void sp_baseline_free(SpBaseline *baseline);

static inline const SpRow *sp_baseline_row(const SpBaseline *baseline, const SpJob *job)
{
    return g_hash_table_lookup(baseline->by_job, job);
}

/* Narrows the baseline's `jobs` by the flags that chose the new runs, and gives them the axes and
 * repeats of those. `model` is their set, or NULL if there are none. */
bool sp_baseline_select(const SpBaseline *baseline, SpJobSet *jobs, const SpJobQuery *query,
                        const SpJobSet *model, GError **error);

/* Adds a row for each job of `runs`, as a sweep of the runs themselves would. `request` may be
 * NULL. */
bool sp_baseline_add_rows(const SpBaseline *baseline, SpResults *runs,
                          const SpStatsRequest *request, GError **error);

/* Marks the stored formulas that meant something else than they do in the runs that were read. */
void sp_baseline_mark_outdated(const SpBaseline *baseline, const SpStatQuery *query,
                               SpMeasures *measures);

/* The same for any two sets of rules that categorise alike. The caller frees it. */
char *sp_rules_digest(const SpRules *rules);

void sp_baseline_terms_clear(SpBaselineTerms *terms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpBaseline, sp_baseline_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpBaselineTerms, sp_baseline_terms_clear)

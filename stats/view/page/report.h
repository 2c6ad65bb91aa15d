/* What a report shows of a study. Each run is read once, but for those behind the causes of a large
 * sweep. */
#pragma once

#include "stats/study/study.h"
#include "stats/view/page/report_digest.h"

typedef struct {
    SpStudy *study; /* its `comparison` is NULL if nothing is compared */
    SpJobSet *jobs; /* the study's */

    /* With a row for each run, or for each weighted group, and then after all the steps. The stats
     * are NULL unless some job has statistics, or a cost is named. */
    SpResults *run_stats;
    SpResults *stats;
    SpResults *run_categories;
    SpResults *categories;
    SpNotes notes; /* from the steps */

    /* Of SpRun, in job order, for their statuses, notes and CPUs; not those of a base outside the
     * sweep. */
    GPtrArray *runs;
    SpDigests *digests;

    /* The words of the `stats` commands that read the same runs, for the table of stats and for the
     * categories. Whoever read the report sets them. */
    const char *const *stats_command;
    const char *const *categories_command;
} SpReport;

/* Takes the study, which was opened for a report, and reads it. Prints the runs' warnings, and
 * fails if no run could be read. `n_functions` is as for sp_digests_new(). */
SpReport *sp_report_read(SpStudy *study, SpOptionalCount n_functions, GError **error);
void sp_report_free(SpReport *report);

static inline const SpRun *sp_report_run(const SpReport *report, guint index)
{
    return report->runs->pdata[index];
}

/* NULL unless the run has a profile to show. */
static inline const SpDigest *sp_report_digest(const SpReport *report, guint index)
{
    return sp_digest_of(report->digests, sp_report_run(report, index)->job);
}

guint sp_report_count_profiles(const SpReport *report);

/* The stat that a reader should see first; NULL if none was asked for. */
const char *sp_report_headline(const SpReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpReport, sp_report_free)

/* What the sweep found out about one job. Everything later starts from these. */
#pragma once

#include "jobs/config_ini.h"
#include "jobs/job.h"
#include "stats/measure/run_record.h"
#include "stats/measure/run_status.h"
#include "stats/measure/stat_row.h"
#include "stats/profile/categories.h"
#include "stats/profile/function_list.h"
#include "util/notes.h"

/* One function's part in a category. */
typedef struct {
    char *function;
    SpCategoryId category;
    SpCost cost;
} SpNamedClaim;

/* One CPU's profile, reduced to what was asked for. */
typedef struct {
    char *cpu;
    SpOptionalCount tick; /* the start of its interval, under --interval */
    char *path;           /* of its file */
    SpShape shape;
    bool has_calls;
    bool has_commit_times;
    SpAttribution attribution;
    SpMetric metric;
    SpCost total;
    SpCost untraced; /* beside the total, if the metric is `ticks` */

    SpBreakdown categories;       /* zeroed unless asked for */
    GArray *claims;               /* of SpNamedClaim; NULL unless asked for */
    SpFunctionList *functions;    /* NULL unless asked for */
    SpFunctionList *instructions; /* the same; each is named FUNCTION+OFFSET */
    SpProfile *profile;           /* the same */
    SpMetricId metric_id;         /* in `profile` */

    /* Of SpCpuResult, for the request's `more_metrics`; NULL if it has none. Each has only its
     * metric, total, categories, and all of its functions and instructions. */
    GPtrArray *more;
} SpCpuResult;

/* An array that owns SpCpuResults. */
GPtrArray *sp_cpu_results_new(void);

/* The CPU's costs in its first metric (0), and then in the others. */
static inline const SpCpuResult *sp_cpu_in_metric(const SpCpuResult *cpu, guint metric)
{
    return metric ? cpu->more->pdata[metric - 1] : cpu;
}

static inline guint sp_cpu_metric_count(const SpCpuResult *cpu)
{
    return cpu->more ? cpu->more->len + 1 : 1;
}

/* Reference counted. */
typedef struct {
    SpJob *job; /* borrowed from the job set */
    SpNotes notes;

    SpRunStatus profile_status;
    char *reduced_with; /* how `reduce` narrowed them beyond the request, if that was asked; or NULL
                         */
    GPtrArray *cpus;    /* of SpCpuResult, in natural order */
    SpCost profiled_ticks; /* of its longest profile; 0 if none has ticks */

    /* A run that is not ok has no rows, except under --dump all. One that was cut short after the
     * dump chosen by number or label is ok, with damage in its notes. */
    SpRunStatus stats_status;
    size_t n_dumps;    /* in the file, one that was cut short included */
    GArray *stat_rows; /* of SpStatRow: the chosen dump, or each under --dump all */
    GError *refusal;   /* the request can't be met for these statistics, which ends the sweep */

    /* Set only where no dump was chosen, and a reset keeps the last from covering the others. */
    char *dump_choice;  /* the dumps, as a list for a message */
    SpValue last_share; /* the percentage of the run's ticks that the last covers, if known */

    GArray *extra_stats; /* of SpSavedStat, which formulas see in every dump; may be NULL */

    SpConfig *config; /* NULL unless asked for, or if the run has no config.ini */
} SpRun;

SpRun *sp_run_new(SpJob *job);
SpRun *sp_run_ref(SpRun *run);
void sp_run_unref(SpRun *run);

static inline SpCpuResult *sp_run_cpu(const SpRun *run, guint index)
{
    return run->cpus->pdata[index];
}

static inline const SpStatRow *sp_run_stat_row(const SpRun *run, guint index)
{
    return &g_array_index(run->stat_rows, SpStatRow, index);
}

/* Whether anything at all was read. */
bool sp_run_has_results(const SpRun *run);

/* What a failure to read a file makes of a run. */
SpRunStatus sp_run_status_of(const GError *error, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpRun, sp_run_unref)

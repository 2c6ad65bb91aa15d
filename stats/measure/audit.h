/* Finds what really differs across a sweep: the parameters that vary, and the jobs that are twins.
 */
#pragma once

#include "jobs/config_ini.h"
#include "stats/measure/stat_row.h"

typedef struct {
    char *name;
    GPtrArray *values; /* each once; the strings are the audit's */
    size_t n_jobs;     /* that have it */
} SpAuditedParameter;

typedef enum {
    SP_SAME_CONFIG,
    SP_SAME_RESULTS,
} SpLikeness;

typedef struct SpAudit SpAudit;

SpAudit *sp_audit_new(void);
void sp_audit_free(SpAudit *audit);

/* Both borrow `job`. `rows` (of SpStatRow) are the chosen ones of `n_dumps`, with every stat. */
void sp_audit_add_config(SpAudit *audit, const SpJob *job, const SpConfig *config);
void sp_audit_add_results(SpAudit *audit, const SpJob *job, const GArray *rows, size_t n_dumps);

/* How many jobs were given to one of those. */
size_t sp_audit_job_count(const SpAudit *audit, SpLikeness likeness);

/* The SpAuditedParameters that have several values, and then those that only some jobs have.
 * The array borrows them. */
GPtrArray *sp_audit_varying(const SpAudit *audit);

/* The sets of two or more jobs that are alike, as arrays of their names, which it borrows. */
GPtrArray *sp_audit_twins(const SpAudit *audit, SpLikeness likeness);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpAudit, sp_audit_free)

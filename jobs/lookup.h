/* Finds, for each job, another that differs from it only in some given ways. */
#pragma once

#include "jobs/job.h"

typedef struct SpJobLookup SpJobLookup;

/* `conditions` has a line AXIS=VALUE for each way. AXIS may be "job", and a VALUE
 * of $name is the asking job's own axis or attribute. Jobs that were set aside are found too. */
SpJobLookup *sp_job_lookup_new(const SpJobSet *set, const char *conditions, GError **error);
void sp_job_lookup_free(SpJobLookup *lookup);

/* The job that meets the conditions, and agrees with `asker` on the other axes from the names. If
 * several do, the axes from config.ini decide. NULL if there is none; with an error if that leaves
 * several. */
const SpJob *sp_job_look_up(const SpJobLookup *lookup, const SpJob *asker, GError **error);

/* Says which job `asker` lacks. NULL if it has no $name, and so asks for none. The caller frees it.
 */
char *sp_job_lookup_describe(const SpJobLookup *lookup, const SpJob *asker);

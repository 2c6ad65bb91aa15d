/* Gives each job its weight, as for SimPoints. */
#pragma once

#include "jobs/job.h"

/* `typed` is an axis, or a file whose path may hold {axis}. Returns a table from each job's name to
 * its weight, a double.
 *
 * `*point_axis` gets the bit of the axis that tells one experiment's points apart, or 0 if none
 * does. `*unrun` is a job that a CSV file weighs and that doesn't exist, or NULL; the table owns
 * it.
 */
GHashTable *sp_weights_of_jobs(const char *typed, const SpJobSet *jobs, uint64_t *point_axis,
                               const char **unrun, GError **error);

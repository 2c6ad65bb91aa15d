/* Works out what the keys of a file of weights stand for: jobs' names, or the values of which axes.
 */
#pragma once

#include "jobs/job.h"
#include "stats/format/simpoint/weight_file.h"

typedef struct {
    char *path;
    SpWeightFile *file;
    GPtrArray *jobs; /* that this file weighs */
} SpWeightSource;

/* As sp_weights_of_jobs(), from an array of SpWeightSource. It fails if no reading of the keys
 * gives every job a weight, or if two readings do and disagree. */
GHashTable *sp_match_weights(const GPtrArray *sources, const SpJobSet *jobs, uint64_t *point_axis,
                             GError **error);

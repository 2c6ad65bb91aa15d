/* Reads a CSV file of `job,weight`, with or without that header. */
#pragma once

#include "util/input.h"

#define SP_MAX_WEIGHTS 1000000 /* in one file */

/* A table from each job's name to its weight, a double. It owns both. */
GHashTable *sp_job_weights_parse(SpInput *input, GError **error);

GHashTable *sp_job_weights_new(void);

/* False unless `text` is a number that is finite and not negative. */
bool sp_job_weights_add(GHashTable *weights, const char *job, SpSpan text);

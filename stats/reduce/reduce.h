/* Turns the traces of a sweep into profile.<cpu>.dat files, here or on a cluster. */
#pragma once

#include "jobs/job.h"
#include "stats/reduce/request.h"

/* A set of one job, whose traces these are. The list ends with NULL. */
SpJobSet *sp_one_run_of(char **traces, GError **error);

/* Prints the files that it writes, and a summary. It may remove jobs from `jobs`. */
bool sp_reduce(const SpReduceRequest *request, SpJobSet *jobs, GError **error);

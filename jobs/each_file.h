/* --each-file: for simulators that write one file for a run, and many runs in a directory. */
#pragma once

#include "jobs/job.h"

/* Adds a job to `set` for each file of statistics in the scanned `directory`. It is named by its
 * path without its last extension, and gets the extras whose names begin with that and a dot. */
void sp_add_job_for_each_file(SpJobSet *set, const SpJob *directory);

/* For the jobs of a job file's groups, whose `dir` is then such a path: finds their files. */
void sp_find_each_file(SpJobSet *set);

/* A file's name without .gz or .zst and its last extension. The caller frees it. */
char *sp_file_stem(const char *path);

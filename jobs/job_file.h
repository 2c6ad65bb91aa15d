/* The top level of a YAML job file. */
#pragma once

#include "jobs/job.h"
#include "util/notes.h"

/* Gives an empty `set` the file's settings, and the globs that it lacks. Afterwards, each setting
 * that is meant to be text is known to be a scalar. */
bool sp_job_file_load(SpJobSet *set, const char *path, GError **error);

/* Adds its jobs: the product of its groups, or else the runs found under its root. `root` replaces
 * the file's if it is not NULL. */
bool sp_job_file_add_jobs(SpJobSet *set, const char *root, unsigned threads, SpNotes *notes,
                          GError **error);

/* A path that the file gives, as seen from here. The caller frees it. */
char *sp_job_file_path(const SpYamlNode *node);

/* Fails for a top-level key that a job file doesn't have, or keys that don't go together. */
bool sp_job_file_check_keys(const SpYamlNode *top, GError **error);

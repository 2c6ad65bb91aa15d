/* Writes a first job file for the runs in a directory. */
#pragma once

#include "jobs/select.h"

/* It never replaces a file. A `path` of "-" is standard output. */
bool sp_init_job_file(const SpJobQuery *query, char *directory, const char *path, GError **error);

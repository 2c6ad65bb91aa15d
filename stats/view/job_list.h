/* The table of jobs, with their axes, their files and whether those hold anything. */
#pragma once

#include "stats/view/table/table.h"

/* Scans each job's directory. `*n_failed` counts the runs that are missing or empty. */
SpTable *sp_job_list_table(const SpJobSet *jobs, guint *n_failed);

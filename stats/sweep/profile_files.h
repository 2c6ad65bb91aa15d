/* Decides which of a run's files its profiles are read from. A .dat file that no longer stands for
 * its trace is never used as if it did. */
#pragma once

#include "jobs/job.h"
#include "stats/format/format.h"
#include "stats/measure/run_record.h"

/* The paths, in an array that owns them; perhaps none. `job` was scanned with `globs`. */
GPtrArray *sp_choose_profile_files(const SpJob *job, const SpFileGlobs *globs,
                                   const SpReadOptions *options, SpNotes *notes);

/* For a file that has been read, in case it is a reduced one: adds a note if it is out of date,
 * and tells how its ticks were attributed. Returns the other CPUs of its trace whose files are
 * missing. The caller frees the array. */
GPtrArray *sp_check_reduced_file(const SpJob *job, const char *path, SpAttribution *attribution,
                                 SpNotes *notes);

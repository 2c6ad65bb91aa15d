/* From what the user asked for to a set of jobs. */
#pragma once

#include "jobs/job.h"
#include "util/notes.h"
#include "util/number.h"

/* The flags that choose runs. Each overrides the job file, except that filters add to its own.
 * A list ends with NULL, or is NULL. The set borrows these strings. */
typedef struct {
    const char *job_file;
    const char *pattern;
    char **config; /* AXIS=section.key */
    char **repeat;
    char **where; /* AXIS=V[,V] */
    char **include;
    char **exclude;
    char **also;
    char **extract; /* NAME=GLOB:REGEX */
    char **join;
    SpFileGlobs globs;
    const char *system; /* or "all" */
    SpOptionalCount threads;
} SpJobQuery;

/* With a job file, one path may stand in for its `root`. With neither, ./jobs.yaml is used.
 * Finding no job is an error. */
SpJobSet *sp_select_jobs(const SpJobQuery *query, char *const *paths, SpNotes *notes,
                         GError **error);

unsigned sp_query_threads(const SpJobQuery *query);

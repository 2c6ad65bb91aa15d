/* Narrows a set of jobs by name or by axis. */
#pragma once

#include "jobs/job.h"
#include "util/notes.h"

/* Keeps the jobs whose names match any of `patterns` (or, unless `include`, none of them). With no
 * patterns it keeps all. The array ends with NULL, or is NULL. */
bool sp_filter_by_name(SpJobSet *set, char *const *patterns, bool include, SpNotes *notes,
                       GError **error);

/* The same, with the job file's `include` or `exclude`. */
bool sp_filter_by_setting(SpJobSet *set, const char *key, bool include, SpNotes *notes,
                          GError **error);

/* Keeps the jobs that meet "AXIS=V[,V]". An attribute from the job file may stand for the axis. */
bool sp_filter_where(SpJobSet *set, const char *text, SpNotes *notes, GError **error);

/* Whether the filters removed a job of this name, or would exclude one. */
bool sp_filters_leave_out(const SpJobSet *set, const char *name);

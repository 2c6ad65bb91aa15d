/* Axes from job names, by a pattern such as {bench}_l1d{l1d}. */
#pragma once

#include "jobs/job.h"
#include "util/notes.h"

/* Adds an axis for each field but {_}, and drops the jobs that don't match, counting them in
 * `notes`. The whole name must match; each field is as short as it can be, and never crosses '/',
 * unless it brings its own expression, as in {bench:.+}. */
bool sp_apply_pattern(SpJobSet *set, const char *text, SpNotes *notes, GError **error);

/* Text with {fields}, as in a job file's `dir` and in --pattern. */
#pragma once

#include "jobs/job.h"

/* Splits it into literal, field, literal, ..., literal: the odd entries are the fields' texts, and
 * a literal may be empty. After a colon, a field may hold a regular expression, braces and all.
 * The caller frees the result with g_strfreev(). */
char **sp_template_split(const char *text, GError **error);

/* The text with each field replaced by the job's axis or attribute of that name. {job} is the job's
 * own name. The caller frees the result. */
char *sp_template_fill(const char *text, const SpJobSet *set, const SpJob *job, GError **error);

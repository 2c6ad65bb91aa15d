/* A step of sp_study_open(): which measures are shown or compared, and under what limits. */
#pragma once

#include "stats/study/study.h"

/* Sets `columns`, `checks`, `is_gate`, `compares_all` and `tolerance`. */
bool sp_study_find_wanted(SpStudy *study, GError **error);

/* Adds the measures of the job file's `stats`. */
bool sp_add_job_file_measures(GPtrArray *checks, const SpStudy *study, GError **error);

/* Whether a limit was typed, as a flag or with --checks. */
bool sp_flags_have_limits(const SpCompareFlags *flags);

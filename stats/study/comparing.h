/* The steps of a comparison: shape both sides, pair their rows, judge the pairs, explain them. */
#pragma once

#include "stats/study/study.h"

/* For sp_study_open(): pairs the jobs without their values, so that bad usage costs no reading. */
bool sp_study_try_pairs(SpStudy *study, GError **error);

/* After sp_study_read(): gives each change its verdict. With `keeps_first_only`, see SpJudging. */
bool sp_study_judge(SpStudy *study, bool keeps_first_only, GError **error);

/* Finds the causes for the `most` pairs that changed most (0 for all that changed). Only now, and
 * only for those, does it read the profiles and config.ini files that no measure needed; profiles
 * for just the first `most_profiled` (0 for all). */
void sp_study_explain(SpStudy *study, size_t most, size_t most_profiled);

/* After reading for SP_STUDY_SAVE: writes a baseline. If a run is missing or damaged, it says so
 * and writes nothing; that is no error, but `*saved` is false. */
bool sp_study_save(SpStudy *study, const char *path, bool *saved, GError **error);

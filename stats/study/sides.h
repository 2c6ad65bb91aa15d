/* Steps of sp_study_open(): the jobs of each side, and what is to be done with their rows. */
#pragma once

#include "stats/study/study.h"

/* Sets each side's `jobs` and `saved`. */
bool sp_study_load_sides(SpStudy *study, GError **error);

/* Sets each side's `shaping`, and its `runs` without rows. The requests must have been made. */
bool sp_study_plan_sides(SpStudy *study, GError **error);

/* Whether any of the side's runs has statistics, readable or not. */
bool sp_side_has_stats(const SpStudy *study, SpSide side);

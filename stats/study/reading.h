/* Reads more of some runs, after sp_study_read(). */
#pragma once

#include "stats/study/study.h"

/* Adds the profiles and config.ini files that no measure needed, for the runs in `wanted`, a set of
 * SpJob. */
void sp_study_read_for_causes(SpStudy *study, GHashTable *wanted);

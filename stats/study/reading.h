/* Reads more of some runs, after sp_study_read(). */
#pragma once

#include "stats/study/study.h"

typedef enum {
    SP_CONFIG_ONLY,
    SP_PROFILES_QUIETLY, /* nobody asked for them, so nothing is said of those that can't be read */
    SP_PROFILES_TOO,
} SpCauseFiles;

/* Adds the profiles and config.ini files that no measure needed, for the runs in `wanted`, a set of
 * SpJob. */
void sp_study_read_for_causes(SpStudy *study, GHashTable *wanted, SpCauseFiles files);

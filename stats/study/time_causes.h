/* Gathers the statistics that say where the time of a study's runs went. */
#pragma once

#include "stats/compare/time_account.h"
#include "stats/study/study.h"

/* Gives each run in `wanted` (a set of SpJob, or NULL for all) the `time_stats` of its record.
 * Unless its row or its baseline has them, the run is read again. */
void sp_study_read_time_stats(SpStudy *study, SpTimeReader *reader, GHashTable *wanted);

/* The account of a pair whose runs have those; NULL if there is none to give. `settings` is an
 * array of SpSettingChange, which must outlast it. */
SpTimeAccount *sp_study_account_for(const SpStudy *study, SpTimeReader *reader, const SpPair *pair,
                                    const GArray *settings);

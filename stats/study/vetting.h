/* Refuses the comparisons that would show nothing, or a pass without evidence, whatever the values.
 */
#pragma once

#include "stats/study/study.h"

/* Whether each side was given as one run's own directory or file. Only then can unlike names pair.
 */
bool sp_sides_are_single_runs(const SpStudy *study);

/* Before any run is read. The study has its pairs, unless it only saves. */
bool sp_vet_jobs(const SpStudy *study, GError **error);

/* After they are read, for a gate or a baseline. */
bool sp_vet_runs(const SpStudy *study, GError **error);

/* Totals over the caches of one level. */
#pragma once

#include "stats/measure/machine.h"

/* The sum of a role over the caches of `level`, for the requests of `cpus` (of SpPart), or of all
 * if that is NULL. Absent if there is no such cache, or if its stats can't give the answer. */
SpValue sp_caches_sum(SpMachine *machine, SpCacheLevel level, SpRoleId role, const GPtrArray *cpus);

/* Whether a CPU's accesses pass the caches by, as they do under KVM. */
bool sp_cpu_bypasses_caches(SpMachine *machine, const SpPart *cpu);

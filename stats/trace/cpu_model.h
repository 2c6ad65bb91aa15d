/* Decides what a CPU's ticks mean: by config.ini if there is one, or else by its first lines. */
#pragma once

#include "stats/trace/cpu_config.h"
#include "stats/trace/threads.h"

/* Decides each of `cpus` that is undecided. `ops` are the trace's next lines, of every kind. */
void sp_decide_cpu_models(const GPtrArray *cpus, const GArray *ops, GHashTable *configs);

/* `reduce --slurm`: the runs that need it become one array job. */
#pragma once

#include "stats/reduce/pass.h"

/* Under --wait, it leaves only the runs that it submitted in `jobs`. */
bool sp_reduce_on_cluster(const SpReduceRequest *request, SpJobSet *jobs, GError **error);

/* What `reduce` is asked to do. The strings are borrowed. */
#pragma once

#include "stats/format/format.h"
#include "util/number.h"

typedef struct {
    bool wanted;
    bool wait;
    char **sbatch; /* more arguments for sbatch; may be NULL */
    SpOptionalCount max_tasks;
    uint64_t cpus_per_task; /* 0 leaves it to Slurm */
    const char *log_dir;
} SpClusterRequest;

typedef struct {
    SpReadOptions read;
    const char *out_dir; /* NULL for beside the traces */
    bool is_whole_run;   /* the files that the job names are all of its traces */
    bool force;          /* also the runs that are up to date */
    bool dry_run;
    bool strict;
    unsigned threads;
    SpClusterRequest cluster;
} SpReduceRequest;

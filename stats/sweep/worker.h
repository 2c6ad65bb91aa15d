/* What one thread of a sweep keeps from run to run. */
#pragma once

#include "jobs/run_files.h"
#include "stats/format/stats_txt/reader.h"
#include "stats/profile/categories.h"
#include "util/progress.h"

typedef struct {
    const SpFileGlobs *globs;
    unsigned threads; /* that one run may use */
    SpProgress *progress;
    SpCategorizer categorizer;
    SpStatsReader *stats_reader; /* NULL until it is needed */
} SpWorker;

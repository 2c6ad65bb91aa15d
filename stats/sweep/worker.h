/* What one thread of a sweep keeps from run to run. */
#pragma once

#include "jobs/run_files.h"
#include "stats/format/stat_formats.h"
#include "stats/measure/peers.h"
#include "stats/profile/categories.h"
#include "util/progress.h"

typedef struct {
    const SpFileGlobs *globs;
    unsigned threads; /* that one run may use */
    SpProgress *progress;
    const SpPeers *peers; /* for at(); may be NULL */
    SpCategorizer categorizer;
    SpStatFiles *stat_files; /* NULL until it is needed */
} SpWorker;

/* Works out what `reduce` has to do for one run. It writes nothing, and reads no trace. */
#pragma once

#include "jobs/job.h"
#include "stats/reduce/request.h"
#include "stats/sweep/reduced_files.h"

typedef enum {
    SP_REDUCE_UNREADABLE, /* there is no trace, or a bad one */
    SP_REDUCE_UNWRITABLE,
    SP_REDUCE_NEEDED,
    SP_REDUCE_UP_TO_DATE,
    SP_REDUCE_DONE,
    SP_REDUCE_STATES,
} SpReduceState;

/* Starts zeroed. */
typedef struct {
    SpReduceState state;
    GPtrArray *traces; /* paths */
    char *directory;   /* for the reduced files */
    bool has_pipe;
    bool has_named_traces; /* the user named them, and the directory may have others */
    GPtrArray *old_files;  /* of SpDatFile: what `directory` holds; only while it is needed */
    GPtrArray *written;    /* paths; NULL until it is done */
} SpReduction;

/* Why a run can't be reduced, and what was said when it was, go to `notes`. `job` is scanned.
 * `is_only_job` says that the sweep has no other. */
void sp_reduction_plan(SpReduction *reduction, const SpJob *job, bool is_only_job,
                       const SpReduceRequest *request, SpNotes *notes);

/* Whether this reduction takes the place of an old file. One from another trace than those that
 * the user named is left alone. */
bool sp_reduction_replaces(const SpReduction *reduction, const SpDatFile *file);

/* About how long it takes, in bytes of plain trace. */
uint64_t sp_reduction_weight(const SpReduction *reduction);

void sp_reduction_clear(SpReduction *reduction);

/* What the report keeps of each run's profiles. They are reduced as the sweep reads them, so that
 * memory follows the size of the page. */
#pragma once

#include <pthread.h>

#include "stats/sweep/run.h"
#include "stats/view/flame/flame.h"

typedef struct {
    /* Of the run's chosen CPUs. It keeps its `profile` only for drawing changes, and only if that
     * is a tree that is small enough. */
    SpCpuResult sum;
    SpFlame *flame; /* NULL without stacks */
} SpDigest;

typedef struct {
    size_t n_functions;
    size_t max_frames;
    size_t max_kept_nodes;
    bool defers_trees; /* it keeps only those of sp_digests_add_tree() */
    const SpRules *rules;

    pthread_mutex_t lock;
    SpStrings names;    /* of all the flame graphs' frames */
    GHashTable *by_job; /* SpJob → SpDigest */
} SpDigests;

/* The more jobs there are, the less is kept of each. `n_functions` overrides that; 0 is all.
 * `keep_trees` is for drawing changes. `rules` is borrowed. */
SpDigests *sp_digests_new(size_t n_jobs, SpOptionalCount n_functions, bool keep_trees,
                          const SpRules *rules);
void sp_digests_free(SpDigests *digests);

/* Any thread may call it. It takes the profiles of `run`, which was read with `want_profile`.
 * Of a run that is not `shown`, only the tree is kept. */
void sp_digests_add(SpDigests *digests, SpRun *run, bool shown);

/* The same for a run that was added before and has been read again, of which it takes the tree. */
void sp_digests_add_tree(SpDigests *digests, SpRun *run);

/* After the sweep. NULL if the job has no readable profile, or its CPUs can't be added. */
const SpDigest *sp_digest_of(const SpDigests *digests, const SpJob *job);

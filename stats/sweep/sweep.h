/* The one loop over runs. Each is read once and reduced before the next is taken, so memory follows
 * the result and not the sweep. Results and warnings come out in job order. */
#pragma once

#include "stats/sweep/profile_request.h"
#include "stats/sweep/run.h"
#include "stats/sweep/stats_request.h"

typedef enum {
    SP_DAMAGE_WARNS,   /* the sweep fails only if no run could be read */
    SP_DAMAGE_FAILS,   /* --strict: it fails if any run is missing or damaged, after naming all */
    SP_DAMAGE_IS_DATA, /* it never fails for that: the caller judges each run's status */
} SpDamagePolicy;

typedef struct {
    const SpJobSet *jobs;
    unsigned threads;
    SpDamagePolicy damage;

    const SpProfileRequest *profiles; /* NULL if none are wanted */
    const SpStatsRequest *stats;      /* the same */
    bool want_config;
    bool is_quiet; /* it prints no notes, as another sweep over these runs does */
    GHashTable
        *hints_seen; /* optional: a set of strings, so that several sweeps give a hint once */

    /* Optional, on any thread. The profiles are then read first, and this runs before the
     * statistics. */
    void (*prepare_stats)(SpRun *run, void *data);
    /* Optional. More work on a run that has been read, on any thread, beside other runs'. */
    void (*work)(SpRun *run, unsigned threads, SpProgress *progress, void *data);

    /* Optional. Gets each run in job order, one call at a time; may keep a reference and add notes.
     * An error ends the sweep. */
    bool (*deliver)(SpRun *run, void *data, GError **error);

    /* Only the sweep sets these. */
    SpPeers *peers_to_fill; /* the runs go there, and nothing is said */
    bool peers_need_choice; /* as in a gate, the last dump won't do after a reset */

    void *data;
} SpSweep;

/* Prints each run's notes to stderr. */
bool sp_sweep_run(const SpSweep *sweep, GError **error);

/* The same, but returns every run, in an array that owns them. */
GPtrArray *sp_sweep_collect(const SpSweep *sweep, GError **error);

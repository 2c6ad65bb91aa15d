/* Which runs the user chose, and how strictly to take them. */
#pragma once

#include "jobs/select.h"
#include "stats/sweep/sweep.h"

typedef struct {
    SpJobQuery query;
    const char *dump;
    bool strict;
} SpRunFlags;

/* The jobs, with any warnings printed. `paths` may be NULL. */
SpJobSet *sp_load_jobs(const SpRunFlags *flags, char *const *paths, GError **error);

/* A sweep over `jobs` that asks for nothing yet. */
SpSweep sp_sweep_for(const SpRunFlags *flags, const SpJobSet *jobs);

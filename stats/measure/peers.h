/* at(): finds the other jobs that formulas name, and keeps their operands.
 *
 * The conditions of an SP_TERM_AT are lines of AXIS=VALUE, where $name is the asking job's axis or
 * attribute. The other job has those values, and agrees on every other axis from the names. */
#pragma once

#include "jobs/job.h"
#include "stats/measure/formula.h"

typedef struct SpPeers SpPeers;

bool sp_terms_use_peers(const GArray *terms);

/* Borrows both. Fails if some at() finds no job for any of `jobs`, or two for one. */
SpPeers *sp_peers_new(const GArray *terms, const SpJobSet *jobs, GError **error);
void sp_peers_free(SpPeers *peers);

/* The jobs whose operands must be added. Some may be ones that --where set aside. */
GPtrArray *sp_peers_wanted(const SpPeers *peers);

/* Takes `operands`, which has a value for each term. `dump_row` is as in SpEvaluation. */
void sp_peers_add(SpPeers *peers, const SpJob *job, size_t dump_row, SpValue *operands);

/* The value of the SP_TERM_AT numbered `term` for `job`. Any thread may ask, once all are added. */
SpValue sp_peers_value(const SpPeers *peers, const SpJob *job, size_t dump_row, guint term,
                       SpNotes *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpPeers, sp_peers_free)

/* The values of one pair from one source, side by side, and the changes that they make. */
#pragma once

#include "stats/compare/evidence.h"

typedef struct {
    guint column;
    SpValue values[SP_SIDES];
} SpSlot;

typedef struct {
    const SpComparison *comparison;
    const SpPair *pair;
    SpSource source;
    SpEvidence evidence;
    const SpRow *rows[SP_SIDES]; /* NULL for a side that has no values */
    guint n_runs[SP_SIDES];      /* behind those */
    SpSlot *slots;               /* each column that either row has */
    guint n_slots;
} SpPairValues;

SpPairValues sp_pair_values(const SpComparison *comparison, const SpPair *pair, SpSource source);
void sp_pair_values_clear(SpPairValues *values);

/* The slot of any column, whether or not a row has it. */
SpSlot sp_pair_values_find(const SpPairValues *values, guint column);

/* Whether there are runs, and each has NaN or an infinity in this slot. */
bool sp_slot_is_never_finite(const SpPairValues *values, const SpSlot *slot);

/* A change that has no verdict yet. If its `reason` is set, it can't have one. `alpha` is that of
 * Welch's test, or 0 for no test. */
SpChange sp_slot_change(const SpPairValues *values, const SpSlot *slot, double alpha);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpPairValues, sp_pair_values_clear)

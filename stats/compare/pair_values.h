/* One kind of measure of one pair, lined up by name across its sound runs. */
#pragma once

#include "stats/compare/pair_runs.h"

typedef struct {
    SpTextId name;
    SpTextId label; /* the name, with its file where functions share it */
    SpTextId unit;  /* of a stat */
} SpSlot;

typedef struct {
    SpMeasures *measures;
    SpMeasureKind kind;
    SpPairRuns runs;
    GArray *slots;  /* of SpSlot, as first met on the base side and then the new */
    GArray *values; /* of SpValue: for each slot, the base's runs and then the new ones */
    SpIntMap index; /* label → slot */
} SpPairValues;

/* Symbols match by name, and by file where a name is shared and the sides agree on files. Between
 * different metrics, and so perhaps different profilers, they match by sp_plain_function_name().
 * Unless all the profiles have stacks, categories go by each sample's own symbol. */
SpPairValues sp_pair_values(const SpComparison *comparison, const SpPair *pair, SpMeasureKind kind);
void sp_pair_values_clear(SpPairValues *values);

static inline const SpSlot *sp_pair_slot(const SpPairValues *values, guint slot)
{
    return &g_array_index(values->slots, SpSlot, slot);
}

/* The slot with this name. If there is none, one is added that no run has a value for, which for a
 * symbol means 0. */
guint sp_pair_values_slot(SpPairValues *values, const char *name);

/* Whether there are runs, and each has NaN or an infinity in this slot. */
bool sp_pair_values_never_finite(const SpPairValues *values, guint slot);

/* A slot's means, as a change that has no verdict yet. If its `reason` is set, it can't have one.
 * `alpha` is that of Welch's test, or 0 for no test. */
SpChange sp_pair_values_change(const SpPairValues *values, guint slot, bool share, double alpha);

/* The same for the whole of the profiles, which must exist on both sides. */
SpChange sp_pair_values_total(const SpPairValues *values);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpPairValues, sp_pair_values_clear)

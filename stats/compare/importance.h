/* Ranks the changes in every stat of a run, of which most are small counts or copies of others. */
#pragma once

#include "stats/compare/comparison.h"

/* What it has learnt of each column. */
typedef struct SpImportance SpImportance;

SpImportance *sp_importance_new(const SpMeasures *measures);
void sp_importance_free(SpImportance *importance);

/* Sets the `size` of each stat among one pair's changes, an array of SpChange. A change counts for
 * its relative size, but less if it is small beside the run's instructions or ticks. Returns the
 * relative change in the run's time, from 0 to 1. */
double sp_importance_weigh(SpImportance *importance, GArray *changes);

/* Shrinks the `size` of each stat that repeats a more important one: it changed by the same factor
 * or amount, is the same stat of another core, or is one of many of one object. `changes` is an
 * array of pointers to SpChange, which it reorders. */
void sp_importance_demote_copies(SpImportance *importance, GPtrArray *changes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpImportance, sp_importance_free)

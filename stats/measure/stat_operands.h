/* Finds the operands of a query's formulas in one dump. */
#pragma once

#include "stats/measure/stat_dump.h"
#include "stats/measure/stat_query.h"

/* A dump that was read with a query's tags, and how to take it. */
typedef struct {
    const SpStatQuery *query;
    const SpDump *dump;
    const SpDump *previous; /* under `delta`; NULL for the first dump */
    bool delta;
    bool weighted;
    bool explain;

    const SpJobSet *jobs; /* these three may be NULL */
    const SpJob *job;
    const char *path;
    SpNotes *notes;
} SpEvaluation;

/* A stat of the dump as formulas see it. */
typedef struct {
    SpValue value;
    bool is_new;   /* under `delta`: the dump before lacks it, so `value` is its rise from zero */
    bool is_ratio; /* and so can't be used; only ever set under `delta` or `weighted` */
} SpReading;

typedef struct {
    SpReading *readings; /* for each stat; NULL if they are just the dump's values */

    /* For each term. */
    SpValue *values;
    const SpStatInfo **stats; /* the one that a name resolved to, or NULL */
    GPtrArray **sources;      /* of names; the whole array is NULL unless explaining */
    guint n_terms;
} SpOperands;

/* Fails if a ratio would have to be differenced or weighted. Clear `operands` either way. */
bool sp_operands_find(SpOperands *operands, const SpEvaluation *evaluation, GError **error);
void sp_operands_clear(SpOperands *operands);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpOperands, sp_operands_clear)

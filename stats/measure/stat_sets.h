/* The value of a glob or a distribution in a formula, from the stats that it matched. */
#pragma once

#include "stats/measure/histogram.h"
#include "stats/measure/stat_query.h"

/* A stat that a term is about. */
typedef struct {
    const SpStat *stat;
    const SpTermMatch *match;
} SpFound;

typedef struct {
    SpValue value;
    SpValue count; /* for a mean, what to divide `value` by */
    SpNature nature;
    bool is_adjusted;           /* it leaves out a summary, or counts an omitted zero */
    SpHistogram *histogram;     /* the distributions that it came from, or NULL; the caller's */
    const SpStatInfo *first;    /* of the stats that count; NULL if there are none */
    const SpStatInfo *unusable; /* the first of them that can't be added over time; may be NULL */
} SpSetValue;

/* `found` is an array of SpFound in the file's order, of which those that are `wanted` count.
 * Their names are added to `sources`, unless that is NULL. `notes` hears why a value is absent. */
SpSetValue sp_set_value(const SpTerm *term, const GArray *found, SpTermMatchKind wanted,
                        GPtrArray *sources, SpNotes *notes);

/* From paired rows to changes with verdicts. */
#pragma once

#include "stats/compare/checks.h"
#include "stats/compare/comparison.h"
#include "stats/measure/stat_query.h"
#include "util/notes.h"

typedef struct {
    const GPtrArray *checks; /* of SpCheck. A gate judges by their limits */
    bool share;              /* compare costs as percentages of their totals */
    SpLimit tolerance;       /* unless it is a gate */
    bool skip_nan;         /* a glob leaves out the stats that no run of a pair has a number for */
    bool keeps_first_only; /* of each pair's changes; the counts and the trends still have all */
    bool by_importance;    /* rank the stats as importance.h does, not by relative change */
    const SpStatQuery *query;
} SpJudging;

/* Fills in each pair's changes, the counts and the trends. Fails for costs in different units, and
 * for a limit that can never bite, and for a check that matches no measure; for the last,
 * `*unmatched` is that check. */
bool sp_judge_pairs(SpComparison *comparison, const SpJudging *judging, SpNotes *notes,
                    const SpCheck **unmatched, GError **error);

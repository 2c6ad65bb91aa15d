/* What a study that has been read gives to a table or a chart. The caller unrefs each result. */
#pragma once

#include "stats/study/study.h"

typedef enum {
    SP_EACH_RUN,
    SP_WEIGHED,  /* by --weights; without that, each run */
    SP_AVERAGED, /* by --weights, or over repeats */
    SP_SHAPED,   /* by every step but the pivot */
} SpRows;

/* The new side, with a column for each measure that was named, and then for other stats that were
 * read. Usual stats that no run has are left out. */
SpResults *sp_study_table(const SpStudy *study, SpRows rows, SpNotes *notes, GError **error);

/* The same with the categories in the rules' order, then their shares, then the total. For
 * `profile`, the categories in each further metric follow. */
SpResults *sp_study_breakdown(const SpStudy *study, SpRows rows, SpNotes *notes, GError **error);

/* Those columns of any table of runs, in the first metric. */
SpResults *sp_select_breakdown(SpResults *results, const SpProfileRequest *request);

/* `results` after --pareto, if that was given. */
SpResults *sp_study_front(const SpStudy *study, SpResults *results, GError **error);

/* What sp_find_effects() makes of the table, which is left in `*results`. Repeats aren't averaged,
 * as they are the measure of noise, unless weights or groups need that. */
GArray *sp_study_effects(SpStudy *study, SpResults **results, SpNotes *notes, GError **error);

/* `results` after --pivot, if that was given. */
SpResults *sp_study_pivot(const SpStudy *study, SpResults *results, GError **error);

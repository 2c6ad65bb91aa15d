/* A step of sp_study_open(): what must be read of each run for the measures that are wanted. */
#pragma once

#include "stats/study/study.h"

/* Sets `stats`, `profiles` and the `reads_` switches. */
bool sp_study_make_requests(SpStudy *study, GError **error);

/* With no measure named, a baseline stores every stat, and whoever compares works out the formulas.
 * Weights need the operands of the formulas, and so the same. */
bool sp_study_saves_every_stat(const SpStudy *study);

/* How the study reads its runs, in the words of a saved baseline. The caller clears it. */
SpBaselineTerms sp_study_terms(const SpStudy *study);

/* Whether a category is shown or compared, alone or in a formula. */
bool sp_study_uses_categories(const SpStudy *study);

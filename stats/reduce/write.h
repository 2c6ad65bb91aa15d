/* Reduces one run: reads its traces, and writes a file for each CPU. */
#pragma once

#include "stats/reduce/plan.h"

/* For a reduction that is needed. Its state then tells the outcome, and `notes` any cause. */
void sp_reduction_carry_out(SpReduction *reduction, const SpReadOptions *options, SpNotes *notes);

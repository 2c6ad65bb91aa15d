/* From a dump to the cells that a query asks for. */
#pragma once

#include "stats/measure/stat_operands.h"
#include "stats/measure/stat_row.h"

/* Fills in the cells of `row`, its operands if `weighted`, and its sources if `explain`. */
bool sp_stat_evaluate(const SpEvaluation *evaluation, SpStatRow *row, GError **error);

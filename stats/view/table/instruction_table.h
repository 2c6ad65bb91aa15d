/* One function's instructions with their costs, as a table. */
#pragma once

#include "stats/profile/profile.h"
#include "stats/view/table/table.h"

typedef struct {
    const char *function; /* as the user named it */
    SpMetricId metric;
    bool is_for_people; /* with shares, and without the metrics that say little beside `metric` */
    size_t limit;       /* only so many of the costliest; 0 for all, in order of address */
} SpInstructionChoice;

/* Fails if the profile has no instructions of that function. */
SpTable *sp_instruction_table(const SpProfile *profile, const SpInstructionChoice *choice,
                              GError **error);

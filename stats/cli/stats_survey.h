/* stats --list and --varying: tables with a row for each stat. */
#pragma once

#include "stats/sweep/sweep.h"
#include "stats/view/table/table.h"

typedef struct {
    SpSweep sweep; /* that asks for nothing yet */
    const char *dump;
    bool delta;
    char *const *stats; /* those of -s, or NULL for all */
    uint64_t limit;     /* of rows; 0 is none */
} SpSurveyOptions;

/* The stats that match `search` if it is a glob, or else hold it, in any case. */
SpTable *sp_list_stats(const SpSurveyOptions *options, const char *search, GError **error);

/* The stats that differ across the runs: first those that all have, by their variation. */
SpTable *sp_list_varying_stats(const SpSurveyOptions *options, GError **error);

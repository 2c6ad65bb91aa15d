/* The JSON that a page's scripts read. The caller frees each result. */
#pragma once

#include "stats/measure/results.h"
#include "stats/sweep/stats_request.h"
#include "stats/view/chart/chart.h"

/* The jobs, the axes and the palette, for assets/jobs.js. `results` has a row for each run or
 * weighted group, or is NULL. */
GString *sp_jobs_to_json(const SpResults *results);

/* A chart of changes, for assets/figure.js. */
GString *sp_changes_to_json(const SpChart *chart);

/* Rows that a reader can reshape. */
typedef struct {
    const char *name;
    const SpResults *results;
    const GArray *columns; /* of guint */
    const char *whole;     /* what the columns are parts of; NULL if they aren't */

    /* Lists of words that end with NULL. */
    const char *const *command;   /* `stats`, with the flags that choose the runs */
    const char *const *all_words; /* the flags that choose just these columns; may be NULL */
    const SpStatsRequest *request;
    const char *unit; /* of all columns, in place of their own; may be NULL */
} SpDataset;

/* For assets/view.js. `key` names its choices in the address. `start` lists the names and values of
 * those that are made at first, and ends with NULL. */
GString *sp_explorer_to_json(const char *key, const char *const *start, const SpDataset *datasets,
                             size_t count);

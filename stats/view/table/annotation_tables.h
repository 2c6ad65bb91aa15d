/* Costs beside source lines, as tables. */
#pragma once

#include "stats/profile/annotation.h"
#include "stats/view/table/table.h"

typedef struct {
    char *const *only_metrics; /* as typed; NULL for all */
    uint32_t context;          /* lines of source to show on each side of one that has a cost */
    uint32_t first_line;       /* but none before this, */
    uint32_t end_line;         /* nor from this on */
} SpListingStyle;

/* For programs: file, line and every metric, for these SpAnnotatedLines. */
SpTable *sp_line_data_table(const SpAnnotation *annotation, const GPtrArray *lines);

/* For people: the `limit` hottest lines (0 for all), with their functions and text. */
SpTable *sp_hottest_lines_table(const SpAnnotation *annotation, size_t limit,
                                const SpListingStyle *style);

/* For people: one file's source, or just its numbers if the source wasn't read. */
SpTable *sp_listing_table(const SpAnnotation *annotation, const SpAnnotatedFile *file,
                          const SpListingStyle *style);

/* How compare and check print their result. */
#pragma once

#include "stats/study/study.h"
#include "stats/view/table/table_output.h"

#define SP_JUNIT_FORMAT "junit"

typedef struct {
    SpOutputFlags output;
    SpOptionalCount limit;
    const char *causes;
} SpCompareOutputFlags;

/* Whether the format is one that people read, or JUnit: those have room for reasons and causes. */
bool sp_output_tells_why(const SpCompareOutputFlags *flags);

/* Whether nothing is shown of a pair but the first of its changes. */
bool sp_shows_only_trends(const SpStudy *study, const SpCompareOutputFlags *flags);

/* The rows that people are shown, as an array of SpFinding. */
GArray *sp_choose_findings(const SpStudy *study, const SpCompareOutputFlags *flags);

/* Whether sp_print_comparison() will look for the causes of changes. */
bool sp_seeks_causes(const SpStudy *study, const SpCompareOutputFlags *flags, bool explain);

/* Seeks the causes first, if `explain` or --causes asks for them. */
bool sp_print_comparison(SpStudy *study, const SpCompareOutputFlags *flags, bool explain,
                         GError **error);

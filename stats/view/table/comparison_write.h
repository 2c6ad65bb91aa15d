/* A whole comparison as one document. */
#pragma once

#include "stats/view/table/findings.h"
#include "stats/view/table/table_write.h"

/* How many rows each table of causes gets, unless the user says. */
#define SP_CAUSE_ROWS 10

typedef struct {
    const SpComparison *comparison;
    const GArray *findings;  /* the rows to show to people */
    bool is_limited;         /* programs get only those too */
    bool is_digest;          /* they come from sp_leading_findings() */
    bool has_all_shares;     /* every symbol's share was compared */
    bool details_all_causes; /* else only the first job's account of its time is shown */
    size_t cause_rows;       /* 0 for all */
    bool allow_inconclusive;
} SpComparisonView;

/* For people: the findings, why any are missing, the causes, and the outcome; LaTeX gets only the
 * findings. For programs: the table of every change. */
void sp_write_comparison(const SpComparisonView *view, const SpTableFormat *format, FILE *stream);

/* A test suite for each pair, and a test case for each change. */
void sp_write_junit(const SpComparisonView *view, FILE *stream);

/* "FAILED: 2 fail, 4 pass" or "PASSED: 6 pass". The caller frees it. */
char *sp_describe_gate(const SpComparison *comparison, bool allow_inconclusive);

/* A change as people read it, in cells and in words. The caller frees each string. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/view/table/table.h"

#define SP_MAX_SHOWN_NAME 100

/* A cell that shows `text`, and keeps its value for sorting. */
void sp_table_add_shown(SpTable *table, SpValue value, const char *text);

/* For an SP_COLUMN_CHANGE. One that is too small for two decimals doesn't look like none. */
void sp_table_add_percent(SpTable *table, SpValue percent);

/* Shortened if it is very long. */
void sp_table_add_name(SpTable *table, const char *name);

/* The columns base, new, delta and change, and their cells. */
void sp_table_add_change_columns(SpTable *table);
void sp_table_add_change(SpTable *table, const SpChange *change);

/* "2 fail, 1 missing, 5 pass". */
char *sp_describe_counts(const size_t counts[SP_VERDICTS]);
char *sp_count_verdicts(const SpComparison *comparison);

/* "ipc went from 0.6 to 0.3 (-50%), past max_drop 2%", or why it is missing. */
char *sp_describe_change(const SpChange *change);

SpTone sp_verdict_tone(SpVerdict verdict);

/* Reads the file of --join, CSV or JSON, as rows of cells. */
#pragma once

#include "jobs/job.h"

#define SP_MAX_JOIN_CELLS 5000000
#define SP_MAX_JOIN_COLUMNS 1000
#define SP_MAX_JOIN_MIB 128 /* of text */

typedef struct {
    const char *text;  /* "" for an empty cell */
    SpValue value;     /* absent unless it is a number */
    bool is_ambiguous; /* a number such as 1,234 */
} SpTableCell;

typedef struct {
    uint64_t line;
    GArray *cells; /* of SpTableCell; the last ones may be left out */
} SpTableRow;

/* The job set owns the strings. */
typedef struct {
    const char *path;
    GPtrArray *names; /* of the columns; an axis is spelled as the job set has it */
    GArray *rows;
} SpJoinTable;

/* Fills in a zeroed table, which has at least one column named "job" or after an axis. */
bool sp_join_table_read(SpJoinTable *table, const char *path, SpJobSet *set, GError **error);
void sp_join_table_clear(SpJoinTable *table);

/* Never NULL. */
const SpTableCell *sp_join_table_cell(const SpJoinTable *table, guint row, guint column);

/* Whether a column of this name says which jobs a row is for. */
bool sp_is_join_key(const SpJobSet *set, const char *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpJoinTable, sp_join_table_clear)

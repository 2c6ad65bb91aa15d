/* The one table type. Add the columns, then the cells row by row; table_write.h prints it. */
#pragma once

#include "jobs/job.h"
#include "util/intern.h"
#include "util/value.h"

/* How a column looks to people. CSV, TSV and JSON always have full precision. */
typedef enum {
    SP_COLUMN_TEXT,
    SP_COLUMN_AXIS,    /* text; it becomes axis.NAME if another column has its name */
    SP_COLUMN_NUMBER,  /* with as many decimals as its values need, up to six */
    SP_COLUMN_RATIO,   /* with two decimals */
    SP_COLUMN_PERCENT, /* 12.34% */
    SP_COLUMN_CHANGE,  /* +12.34% */
} SpColumnKind;

/* Colour, on a terminal. */
typedef enum {
    SP_TONE_PLAIN,
    SP_TONE_DIM,
    SP_TONE_GOOD,
    SP_TONE_WARN,
    SP_TONE_BAD,
} SpTone;

typedef struct {
    const char *name;
    SpColumnKind kind;
} SpColumn;

typedef struct {
    const char *text; /* NULL for a number, or for a missing value */
    SpValue value;
    SpTone tone;
} SpCell;

typedef struct {
    char *title; /* only text shows these two; either may be NULL */
    char *footer;
    GArray *columns; /* of SpColumn */
    GArray *cells;   /* of SpCell */
    SpStrings strings;

    /* CSV, TSV and JSON can take a huge table in parts, each with the same columns and some rows.
     */
    bool follows_a_part;
    bool precedes_a_part;
} SpTable;

SpTable *sp_table_new(void);
void sp_table_free(SpTable *table);

/* The table copies every string that it is given. */
void sp_table_add_column(SpTable *table, const char *name, SpColumnKind kind);

/* The column `job`, and one for each axis. */
void sp_table_add_job_columns(SpTable *table, const SpJobSet *jobs);

/* Each of these adds the next cell. NULL text is a missing value. */
void sp_table_add_text(SpTable *table, const char *text);
void sp_table_add_printf(SpTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sp_table_add_value(SpTable *table, SpValue value);

/* The cells for sp_table_add_job_columns(). */
void sp_table_add_job(SpTable *table, const SpJob *job);

/* Colours the cell last added. */
void sp_table_set_tone(SpTable *table, SpTone tone);

size_t sp_table_row_count(const SpTable *table);

static inline const SpColumn *sp_table_column(const SpTable *table, guint column)
{
    return &g_array_index(table->columns, SpColumn, column);
}

static inline const SpCell *sp_table_cell(const SpTable *table, size_t row, guint column)
{
    return &g_array_index(table->cells, SpCell, row * table->columns->len + column);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpTable, sp_table_free)

/* The formats that a table can be written in. */
#pragma once

#include <stdio.h>

#include "stats/view/table/table.h"

#define SP_TABLE_FORMATS "text|csv|tsv|json|markdown|latex"

typedef struct {
    const char *name;
    const char *extension;
    bool for_people; /* rounds numbers, so a command may lay its table out differently too */
    void (*write)(const SpTable *table, FILE *stream);
} SpTableFormat;

/* NULL if there is none such. */
const SpTableFormat *sp_table_format_named(const char *name);
const SpTableFormat *sp_table_format_for_path(const char *path);

/* Aligned, with colour only on a terminal, and never under NO_COLOR. */
void sp_table_write_text(const SpTable *table, FILE *stream);
void sp_table_write_markdown(const SpTable *table, FILE *stream);
void sp_table_write_latex(const SpTable *table, FILE *stream);

void sp_table_write_csv(const SpTable *table, FILE *stream);
void sp_table_write_tsv(const SpTable *table, FILE *stream);
void sp_table_write_json(const SpTable *table, FILE *stream);

/* How many decimals the values of a column get when shown to people. */
unsigned sp_table_decimals(const SpTable *table, guint column);

/* A cell as people see it, not yet escaped; "" if it is missing. May return `buffer`. */
const char *sp_cell_display(const SpCell *cell, SpColumnKind kind, unsigned decimals,
                            char buffer[SP_NUMBER_SIZE]);

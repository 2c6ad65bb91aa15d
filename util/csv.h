/* Reads a table by the names of its columns, as programs and spreadsheets save one: with commas,
 * semicolons or tabs, quoted fields, titles above the header, and empty rows. */
#pragma once

#include "util/input.h"
#include "util/value.h"

#define SP_CSV_MAX_FIELDS 1000000

typedef struct SpCsv SpCsv;

/* Whether some line of `text` is a header with all of `columns`, which ends with NULL. In a header,
 * case doesn't matter, and a space or hyphen stands for an underscore. */
bool sp_csv_has_header(SpSpan text, const char *const *columns);

/* Reads through the header. Borrows both arguments. */
SpCsv *sp_csv_open(SpInput *input, const char *const *columns, GError **error);

/* For a table that has no header, and just `columns`, in that order. */
SpCsv *sp_csv_open_bare(SpInput *input, const char *const *columns);

/* For a table whose columns aren't known beforehand. Its separator is the one that most lines have.
 * It is read with the four functions at the end. */
SpCsv *sp_csv_open_rows(SpInput *input);

void sp_csv_free(SpCsv *csv);

/* Moves to the next row, past empty ones and repeats of the header. False at the end, and also,
 * with `error` set, at a row that doesn't fit the header. */
bool sp_csv_next(SpCsv *csv, GError **error);

/* The row's field for an index in `columns`, unquoted and trimmed. It lasts until the next row. */
SpSpan sp_csv_field(const SpCsv *csv, unsigned column);

/* That field times 10^scale. It may have a decimal comma, but 1,234 is refused as ambiguous. */
bool sp_csv_number(const SpCsv *csv, unsigned column, int scale, int64_t *value, GError **error);

/* Moves to the next row that isn't empty. False at the end, or with `error` set. */
bool sp_csv_next_row(SpCsv *csv, GError **error);

/* How many cells the row has, up to the last that isn't empty. */
unsigned sp_csv_width(const SpCsv *csv);

/* A cell, unquoted and trimmed; empty past the row's end. It lasts until the next row. */
SpSpan sp_csv_cell(const SpCsv *csv, unsigned index);

/* A cell as a number, which may have a decimal comma; absent if it is none. An ambiguous one, such
 * as 1,234, is an error. */
bool sp_csv_cell_value(const SpCsv *csv, unsigned index, SpValue *value, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpCsv, sp_csv_free)

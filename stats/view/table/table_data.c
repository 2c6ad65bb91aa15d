/* Tables for programs: CSV, TSV and JSON, at full precision. */
#include <math.h>

#include "stats/view/table/table_write.h"
#include "util/escape.h"
#include "util/output.h"

#define FLUSH_SIZE 65536

typedef void (*Escape)(GString *out, const char *text);

static void write_delimited(const SpTable *table, FILE *stream, char separator, Escape escape)
{
    g_autoptr(GString) out = g_string_sized_new(2 * FLUSH_SIZE);
    guint n_columns = table->columns->len;
    for (guint column = 0; !table->follows_a_part && column < n_columns; column++) {
        escape(out, sp_table_column(table, column)->name);
        g_string_append_c(out, column + 1 < n_columns ? separator : '\n');
    }
    char buffer[SP_NUMBER_SIZE];
    size_t n_rows = sp_table_row_count(table);
    for (size_t row = 0; row < n_rows; row++) {
        for (guint column = 0; column < n_columns; column++) {
            const SpCell *cell = sp_table_cell(table, row, column);
            if (cell->text)
                escape(out, cell->text);
            else
                g_string_append(out, sp_value_format(buffer, cell->value));
            g_string_append_c(out, column + 1 < n_columns ? separator : '\n');
        }
        if (out->len > FLUSH_SIZE)
            sp_flush_text(out, stream);
    }
    sp_flush_text(out, stream);
}

void sp_table_write_csv(const SpTable *table, FILE *stream)
{
    write_delimited(table, stream, ',', sp_escape_csv);
}

void sp_table_write_tsv(const SpTable *table, FILE *stream)
{
    write_delimited(table, stream, '\t', sp_escape_tsv);
}

static void append_json_cell(GString *out, const SpCell *cell)
{
    char buffer[SP_NUMBER_SIZE];
    if (cell->text)
        sp_escape_json(out, cell->text);
    else if (isfinite(sp_value_to_double(cell->value)))
        g_string_append(out, sp_value_format(buffer, cell->value));
    else
        g_string_append(out, "null");
}

void sp_table_write_json(const SpTable *table, FILE *stream)
{
    g_autoptr(GString) out = g_string_new(table->follows_a_part ? "" : "[");
    size_t n_rows = sp_table_row_count(table);
    for (size_t row = 0; row < n_rows; row++) {
        g_string_append(out, row || table->follows_a_part ? ",\n  {" : "\n  {");
        for (guint column = 0; column < table->columns->len; column++) {
            g_string_append(out, column ? ", " : "");
            sp_escape_json(out, sp_table_column(table, column)->name);
            g_string_append(out, ": ");
            append_json_cell(out, sp_table_cell(table, row, column));
        }
        g_string_append_c(out, '}');
        if (out->len > FLUSH_SIZE)
            sp_flush_text(out, stream);
    }
    if (!table->precedes_a_part)
        g_string_append(out, n_rows ? "\n]\n" : "]\n");
    sp_flush_text(out, stream);
}

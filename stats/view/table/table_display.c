/* How numbers are rounded for people. */
#include <math.h>

#include "stats/view/table/table_write.h"

#define MAX_DECIMALS 6
#define SIGNIFICANT_DIGITS 8
#define SMALLEST_FIXED 1e-4

static bool is_tiny(double value)
{
    return value != 0 && fabs(value) < SMALLEST_FIXED;
}

static bool is_integer(SpValue value)
{
    return value.kind == SP_VALUE_EXACT && value.scale == 0;
}

static unsigned decimals_needed(SpValue value)
{
    double real = sp_value_to_double(value);
    if (is_integer(value) || !isfinite(real) || is_tiny(real))
        return 0;
    unsigned most = MAX_DECIMALS;
    uint64_t bound = sp_power_of_ten(SIGNIFICANT_DIGITS - MAX_DECIMALS);
    for (; most && fabs(real) >= (double)bound; bound *= 10)
        most--;
    char buffer[SP_NUMBER_SIZE];
    SpSpan digits = sp_span_of(sp_format_fixed(buffer, real, most));
    for (; most && sp_span_ends_with(digits, "0"); digits.length--)
        most--;
    return most;
}

unsigned sp_table_decimals(const SpTable *table, guint column)
{
    if (sp_table_column(table, column)->kind != SP_COLUMN_NUMBER)
        return 2;
    unsigned decimals = 0;
    size_t n_rows = sp_table_row_count(table);
    for (size_t row = 0; row < n_rows && decimals < MAX_DECIMALS; row++) {
        unsigned needed = decimals_needed(sp_table_cell(table, row, column)->value);
        decimals = MAX(decimals, needed);
    }
    return decimals;
}

const char *sp_cell_display(const SpCell *cell, SpColumnKind kind, unsigned decimals,
                            char buffer[SP_NUMBER_SIZE])
{
    if (cell->text)
        return cell->text;
    double real = sp_value_to_double(cell->value);
    bool is_share = kind == SP_COLUMN_PERCENT || kind == SP_COLUMN_CHANGE;
    if (!isfinite(real) || (is_integer(cell->value) && !is_share && kind != SP_COLUMN_RATIO))
        return sp_value_format(buffer, cell->value);
    if (kind == SP_COLUMN_NUMBER && is_tiny(real)) {
        snprintf(buffer, SP_NUMBER_SIZE, "%.4g", real);
        return buffer;
    }
    sp_format_fixed(buffer, real, decimals);
    if (kind == SP_COLUMN_CHANGE && real > 0) {
        memmove(buffer + 1, buffer, strlen(buffer) + 1);
        buffer[0] = '+';
    }
    if (is_share)
        g_strlcat(buffer, "%", SP_NUMBER_SIZE);
    return buffer;
}

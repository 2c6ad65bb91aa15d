#include "stats/profile/line_costs.h"

uint32_t sp_line_costs_row(SpLineCosts *lines, SpSourceLine place)
{
    uint32_t number = sp_int_map_add(&lines->places, sp_pair_key(place.symbol, place.file),
                                     (uint32_t)lines->places.count);
    uint32_t row = sp_int_map_add(&lines->index, sp_pair_key(number, place.line), lines->count);
    if (row < lines->count)
        return row;
    if (lines->count == lines->capacity) {
        lines->capacity = MAX(lines->capacity * 2, 256);
        lines->rows = g_renew(SpSourceLine, lines->rows, lines->capacity);
    }
    lines->rows[row] = place;
    return lines->count++;
}

void sp_line_costs_clear(SpLineCosts *lines)
{
    g_free(lines->rows);
    sp_strings_clear(&lines->files);
    sp_costs_clear(&lines->self);
    sp_int_map_clear(&lines->places);
    sp_int_map_clear(&lines->index);
    *lines = (SpLineCosts){0};
}

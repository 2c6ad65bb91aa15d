/* Self costs per source line. A line has one row for each function that it was compiled into. */
#pragma once

#include "stats/profile/costs.h"
#include "stats/profile/symbols.h"

typedef struct {
    SpSymbolId symbol;
    uint32_t file; /* in `files` */
    uint32_t line;
} SpSourceLine;

/* Starts zeroed. */
typedef struct {
    SpSourceLine *rows;
    uint32_t count;
    SpStrings files;
    SpCosts self; /* row × metric */

    uint32_t capacity;
    SpIntMap places; /* (symbol, file) → a small number */
    SpIntMap index;  /* (that number, line) → row */
} SpLineCosts;

/* The row for this line, added if there is none. */
uint32_t sp_line_costs_row(SpLineCosts *lines, SpSourceLine place);

void sp_line_costs_clear(SpLineCosts *lines);

/* Self costs per instruction, as a gem5 trace gives them. */
#pragma once

#include "stats/profile/costs.h"
#include "stats/profile/symbols.h"

/* The strings are numbers in `strings`. */
typedef struct {
    uint64_t address; /* 0 if the trace has only symbols */
    SpSymbolId symbol;
    uint32_t offset; /* from the start of the function */
    uint32_t text;   /* the disassembly */
    uint32_t file;   /* "" where the source is unknown */
    uint32_t line;
} SpInstruction;

/* Starts zeroed. */
typedef struct {
    SpInstruction *rows;
    uint32_t count;
    SpStrings strings;
    SpCosts self; /* row × metric */

    uint32_t capacity;
    SpIntMap addresses; /* address → a small number */
    SpIntMap places;    /* (that number, offset) → another */
    SpIntMap index;     /* (that one, symbol) → row */
} SpInstructionCosts;

/* The row for the instruction at this place, added if there is none. */
uint32_t sp_instruction_costs_row(SpInstructionCosts *instructions, SpInstruction instruction);

/* The same for a row of another table, whose function is `symbol` here. */
uint32_t sp_instruction_costs_copy(SpInstructionCosts *instructions, const SpInstructionCosts *from,
                                   uint32_t from_row, SpSymbolId symbol);

static inline const char *sp_instruction_text(const SpInstructionCosts *instructions, uint32_t row)
{
    return sp_strings_text(&instructions->strings, instructions->rows[row].text);
}

static inline const char *sp_instruction_file(const SpInstructionCosts *instructions, uint32_t row)
{
    return sp_strings_text(&instructions->strings, instructions->rows[row].file);
}

/* The numbers of all rows, by function and then by address. The caller frees the array. */
uint32_t *sp_instruction_costs_order(const SpInstructionCosts *instructions);

void sp_instruction_costs_clear(SpInstructionCosts *instructions);

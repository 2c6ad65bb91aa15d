#include "stats/profile/instruction_costs.h"

#include <stdlib.h>

#define FIRST_CAPACITY 16

static uint32_t number_of(SpIntMap *map, uint64_t key)
{
    return sp_int_map_add(map, key, (uint32_t)map->count);
}

uint32_t sp_instruction_costs_row(SpInstructionCosts *instructions, SpInstruction instruction)
{
    uint32_t address = number_of(&instructions->addresses, instruction.address);
    uint32_t place = number_of(&instructions->places, sp_pair_key(address, instruction.offset));
    uint32_t row = number_of(&instructions->index, sp_pair_key(place, instruction.symbol));
    if (row < instructions->count)
        return row;
    if (instructions->count == instructions->capacity) {
        instructions->capacity = MAX(instructions->capacity * 2, FIRST_CAPACITY);
        instructions->rows = g_renew(SpInstruction, instructions->rows, instructions->capacity);
    }
    instructions->rows[row] = instruction;
    return instructions->count++;
}

uint32_t sp_instruction_costs_copy(SpInstructionCosts *instructions, const SpInstructionCosts *from,
                                   uint32_t from_row, SpSymbolId symbol)
{
    SpInstruction copy = from->rows[from_row];
    copy.symbol = symbol;
    copy.text = sp_strings_add_interned(&instructions->strings, &from->strings.items[copy.text]);
    copy.file = sp_strings_add_interned(&instructions->strings, &from->strings.items[copy.file]);
    return sp_instruction_costs_row(instructions, copy);
}

static int compare_places(const void *first, const void *second, void *data)
{
    const SpInstruction *rows = data;
    const SpInstruction *a = &rows[*(const uint32_t *)first];
    const SpInstruction *b = &rows[*(const uint32_t *)second];
    if (a->symbol != b->symbol)
        return a->symbol < b->symbol ? -1 : 1;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

uint32_t *sp_instruction_costs_order(const SpInstructionCosts *instructions)
{
    uint32_t *order = g_new(uint32_t, instructions->count + 1);
    for (uint32_t row = 0; row < instructions->count; row++)
        order[row] = row;
    qsort_r(order, instructions->count, sizeof *order, compare_places, instructions->rows);
    return order;
}

void sp_instruction_costs_clear(SpInstructionCosts *instructions)
{
    g_free(instructions->rows);
    sp_strings_clear(&instructions->strings);
    sp_costs_clear(&instructions->self);
    sp_int_map_clear(&instructions->addresses);
    sp_int_map_clear(&instructions->places);
    sp_int_map_clear(&instructions->index);
    *instructions = (SpInstructionCosts){0};
}

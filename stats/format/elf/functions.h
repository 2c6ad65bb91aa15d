/* The functions of one ELF file, at the addresses that it was linked for. */
#pragma once

#include <libelf.h>

#include "stats/format/elf/symbols.h"

/* Starts zeroed. */
typedef struct {
    GArray *ranges;        /* by address */
    GHashTable *addresses; /* every name → its address, or NULL if it has several */
    GStringChunk *names;
} SpElfFunctions;

void sp_elf_functions_load(SpElfFunctions *functions, Elf *elf);
void sp_elf_functions_clear(SpElfFunctions *functions);

/* NULL if no function holds `address`. */
const SpElfFunction *sp_elf_functions_find(const SpElfFunctions *functions, uint64_t address);

bool sp_elf_functions_address(const SpElfFunctions *functions, const char *name, uint64_t *address);

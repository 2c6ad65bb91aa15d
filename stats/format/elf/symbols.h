/* Names and source lines for the addresses of ELF files, of any instruction set.
 * What is handed out lasts as long as the SpElfSymbols. One thread at a time. */
#pragma once

#include "util/error.h"

/* The name of all stubs that lead to shared libraries. */
#define SP_PLT_SYMBOL "plt"

typedef struct {
    const char *name; /* as stored, so perhaps mangled */
    uint64_t start;   /* as loaded */
    uint64_t end;     /* exclusive */
} SpElfFunction;

typedef struct {
    const char *file;
    uint32_t line;
} SpElfLine;

typedef struct SpElfSymbols SpElfSymbols;

/* Opens each "ELF" or "ELF@0xBASE" of a list that ends with NULL. BASE is where the file's first
 * page was loaded. Where files overlap, the first wins. */
SpElfSymbols *sp_elf_symbols_open(char *const *binaries, GError **error);
void sp_elf_symbols_free(SpElfSymbols *symbols);

/* The length of the path in "ELF" or "ELF@0xBASE". */
size_t sp_elf_path_length(const char *binary);

/* False if no function holds `address`. Of several names, this gives the global one with the fewest
 * leading underscores. */
bool sp_elf_symbols_find(const SpElfSymbols *symbols, uint64_t address, SpElfFunction *function);

/* The value of the symbol `name`, which for Thumb code is its address plus 1; false unless there is
 * exactly one. */
bool sp_elf_symbols_address(const SpElfSymbols *symbols, const char *name, uint64_t *address);

/* False if there is no debug information for `address`. */
bool sp_elf_symbols_line(SpElfSymbols *symbols, uint64_t address, SpElfLine *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpElfSymbols, sp_elf_symbols_free)

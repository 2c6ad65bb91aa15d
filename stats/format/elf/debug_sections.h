/* Opens a file's DWARF, and mends in memory what libdw would misread or refuse. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>

/* NULL if there is none. `buffers` gains memory that must outlast `elf`. Unless the file really
 * `has_code_at_zero`, lines at that address are those of functions that the linker dropped. */
Dwarf *sp_open_dwarf(Elf *elf, bool has_code_at_zero, GPtrArray *buffers);

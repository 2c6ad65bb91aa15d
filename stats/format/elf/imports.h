/* In a program that is not position-independent, the address of a shared library's function is that
 * of the program's own stub for it. */
#pragma once

#include <stdint.h>

/* The function that the stub at `address` stands for, as stored, or NULL. The caller frees it. */
char *sp_elf_import_at(const char *path, uint64_t address);

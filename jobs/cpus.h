/* Which system a CPU belongs to, and its number, from its name. */
#pragma once

#include "util/error.h"

/* System S owns the CPUs named S.<anything>; a NULL system owns all. */
bool sp_system_owns(const char *system, const char *cpu);

/* The last number in the name after its system (`system` may be NULL), or 0 if there is none. */
uint64_t sp_cpu_number(const char *system, const char *cpu);

/* "0,2-3" as an array of uint64_t. */
GArray *sp_parse_cpu_list(const char *text, GError **error);

bool sp_cpu_list_has(const GArray *numbers, uint64_t number);

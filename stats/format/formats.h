/* The table of profile formats. A new format is one new file and one row in formats.c. */
#pragma once

#include "stats/format/format.h"

size_t sp_format_count(void);
const SpFormat *sp_format_at(size_t index);

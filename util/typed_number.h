/* Numbers as people and spreadsheets write them, where a comma may be the decimal mark. */
#pragma once

#include "util/value.h"

/* Whether `mark` could be separating thousands, as in 1,234. */
bool sp_looks_grouped(SpSpan text, char mark);

/* Like sp_parse_scaled(), but it also takes 12,5 and the thousands in 1,234.5, 1.234,5 and 1 234.
 * It refuses 1,234, which could be either. */
bool sp_parse_typed_number(SpSpan text, int scale, int64_t *value);

/* The same, like sp_value_parse(). */
bool sp_parse_typed_value(SpSpan text, SpValue *value);

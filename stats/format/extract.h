/* Takes one number from any text, by a regular expression. */
#pragma once

#include "util/error.h"
#include "util/value.h"

/* The first group of the last match in the file, whose lines are searched one by one. `*value` is
 * absent if nothing matches. */
bool sp_extract_number(const char *path, const GRegex *regex, SpValue *value, GError **error);

/* Turns parsed flags back into the words of a command line. */
#pragma once

#include "stats/cli/flags.h"

/* Appends a new string to `words` for each word of the `flags` that are set in `fields`. */
void sp_add_flag_words(GPtrArray *words, const SpFlag *flags, const void *fields);

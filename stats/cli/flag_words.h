/* Turns parsed flags back into the words of a command line. */
#pragma once

#include "stats/cli/flags.h"

/* Appends a new string to `words` for each word of the `flags` that are set in `fields`. */
void sp_add_flag_words(GPtrArray *words, const SpFlag *flags, const void *fields);

/* The name of the first of them that is set, or NULL. */
const char *sp_first_flag_given(const SpFlag *flags, const void *fields);

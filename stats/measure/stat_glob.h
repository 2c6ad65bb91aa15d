/* Globs over stat names: `*` and `?` stop at a dot, and `**` doesn't. Brackets are plain text, as
 * real names hold them. */
#pragma once

#include <stdbool.h>

bool sp_is_stat_glob(const char *text);
bool sp_stat_glob_matches(const char *glob, const char *name);

/* Whether a stat is about the simulating machine (hostSeconds), and so differs by chance. */
bool sp_stat_is_about_host(const char *name);

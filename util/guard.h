/* Keeps a command from writing over what it reads. Whatever opens or lists an input names it here,
 * and util/output.h asks before it replaces a file. Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* "-" is standard input. It touches no file, so a sweep that replaces nothing pays nothing. */
void sp_guard_file(const char *path);

/* Whether this is a guarded file, under whichever of its names and links. */
bool sp_is_guarded(const struct stat *status);

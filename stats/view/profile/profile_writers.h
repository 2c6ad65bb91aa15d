/* The files that `profile` writes: -t, -d, -D and --flame. */
#pragma once

#include "stats/view/profile/profile_options.h"

/* Each prints the path that it wrote. A NULL `path` is the usual place. */
bool sp_write_text_file(const SpProfileItem *item, GError **error);
bool sp_write_dot_file(const SpProfileItem *item, const char *path, GError **error);
bool sp_write_flame_file(const SpProfileItem *item, const char *heading, GError **error);

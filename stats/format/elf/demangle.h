/* C++ names as people write them. */
#pragma once

#include "stats/profile/profile.h"

/* NULL unless `name` is a mangled C++ name. The caller frees the result. */
char *sp_demangle(const char *name);

/* Replaces `*profile` if it has mangled names. Those that then read the same become one. */
bool sp_demangle_profile(SpProfile **profile, GError **error);

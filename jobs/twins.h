/* A file may be there both plain and compressed, as x, x.gz or x.zst. Those are twins. */
#pragma once

#include "util/error.h"

#define SP_TWIN_SUFFIX_COUNT 3
extern const char *const sp_twin_suffixes[SP_TWIN_SUFFIX_COUNT];

/* Leaves only the newest of each set of twins in `paths`, which are in natural order. Reading both
 * would count a run twice. Returns whether there were any. */
bool sp_drop_older_twins(GPtrArray *paths);

/* The newest of `path` and its twins that exists, or NULL. The caller frees it. */
char *sp_newest_twin(const char *path);

/* Fails if a twin of `path` has other contents, as nothing tells which of them is the run's. */
bool sp_check_twins(const char *path, GError **error);

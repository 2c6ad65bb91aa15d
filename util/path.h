/* File names. The caller frees each string that is returned. */
#pragma once

#include <stdbool.h>

#include "util/span.h"

/* `name` without a final .gz or .zst. */
SpSpan sp_without_compression(SpSpan name);

/* The last part of `path`, without a final .gz or .zst. */
char *sp_plain_file_name(const char *path);

/* Whether `path` ends with a dot and `extension`, in any case. */
bool sp_has_extension(const char *path, const char *extension);

/* `path` as seen from `directory`, with a leading ~ expanded, and no needless "./". */
char *sp_resolve_path(const char *directory, const char *path);

/* `name` as a relative path that can't lead out of the directory that it is put in. */
char *sp_confined_path(const char *name);

/* `name` inside `directory`, with no needless "./". */
char *sp_join_path(const char *directory, const char *name);

/* Whether `path` was last written before `other`; false if either is missing. */
bool sp_is_older(const char *path, const char *other);

/* Whether `path` is a regular file of no bytes. */
bool sp_is_empty_file(const char *path);

/* Reads profiles in any format. */
#pragma once

#include "stats/format/format.h"

/* The format that `name` names; the error lists them. */
const SpFormat *sp_format_find(const char *name, GError **error);

/* The format of an input that hasn't been read from, or NULL. */
const SpFormat *sp_format_detect(SpInput *input);

/* At least one profile, in an array that owns them. Damage that leaves a result goes to `notes`. */
GPtrArray *sp_read_input(SpInput *input, const SpReadOptions *options, SpNotes *notes,
                         GError **error);

/* The same, from a path or "-". */
GPtrArray *sp_read_file(const char *path, const SpReadOptions *options, SpNotes *notes,
                        GError **error);

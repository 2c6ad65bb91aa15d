/* Takes the stamps by which a reduced file recognises its traces and binaries. */
#pragma once

#include "stats/format/format.h"
#include "stats/profile/origin.h"

/* Whether `path` is standard input, a FIFO, or anything else that can be read only once. */
bool sp_is_pipe(const char *path);

/* Reads only the two ends of the file, and nothing of a pipe. `stamp` starts zeroed. */
bool sp_stamp_trace(SpStamp *stamp, const char *path, GError **error);

/* An origin with these options, and no traces yet. Fails if a binary can't be read. */
SpOrigin *sp_origin_for_options(const SpReadOptions *options, GError **error);

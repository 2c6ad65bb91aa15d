/* Takes the stamps by which a reduced file recognises its traces and binaries. */
#pragma once

#include "stats/format/format.h"
#include "stats/profile/origin.h"

/* Whether `path` is standard input, a FIFO, or anything else that can be read only once. */
bool sp_is_pipe(const char *path);

/* Reads only the two ends of the file, and nothing of a pipe. `stamp` starts zeroed. */
bool sp_stamp_trace(SpStamp *stamp, const char *path, GError **error);

/* Adds to the stamp of a trace what sp_stamps_start_alike() needs. */
void sp_stamp_add_start(SpStamp *stamp, const char *path);

/* Whether two traces are known to begin with the same text, however each is compressed. */
bool sp_stamps_start_alike(const SpStamp *a, const SpStamp *b);

/* An origin with these options, and no traces yet. Fails if a binary can't be read. */
SpOrigin *sp_origin_for_options(const SpReadOptions *options, GError **error);

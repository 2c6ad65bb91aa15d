/* SimPoint's two files. One has a line `weight cluster` for each cluster, and the other a line
 * `interval cluster`. Without the second column, the lines pair up in order. */
#pragma once

#include "stats/format/simpoint/weight_file.h"
#include "util/input.h"

/* Whether the file at `path`, which starts with `head`, is either of them. */
bool sp_is_simpoint_file(const char *path, SpSpan head);

/* Reads `input`, and the other file, which lies beside it. */
bool sp_simpoints_read(SpWeightFile *file, SpInput *input, GError **error);

/* The same with both at hand. */
bool sp_simpoints_parse(SpWeightFile *file, SpInput *weights, SpInput *intervals, GError **error);

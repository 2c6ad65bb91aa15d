/* What a reader of one format of statistics provides. Each file is one dump; only stats.txt has
 * several, and a reader of its own kind. */
#pragma once

#include "stats/format/stat_sink.h"
#include "util/input.h"

typedef struct {
    /* `head` is the start of the file, decompressed, and may end in mid-line. */
    bool (*detect)(SpSpan head);

    /* Its caller finishes the input, checks the sink, and gives an error its file if it has none.
     * A run that ended before its results is an error too. */
    bool (*read)(SpInput *input, SpStatSink *sink, GError **error);

    /* What its names always start with; NULL if that depends on how the file was named. */
    const char *prefix;

    /* Nearly any file of its syntax will do, so formats that say more are tried first. */
    bool is_generic;
} SpStatFormat;

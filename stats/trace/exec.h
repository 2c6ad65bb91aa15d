/* Reads gem5's Exec traces. Threads scan blocks of text into events (scan.h), and the events are
 * replayed in order (replay.h) against a shadow stack (follow.h). */
#pragma once

#include "stats/trace/scan.h"

/* A longer line counts as other output. */
#define SP_MAX_EXEC_LINE (1 << 20)

/* None of these changes the result. */
typedef struct {
    SpScanner scanner;
    size_t block_size; /* at most SP_MAX_EXEC_LINE */
    size_t cache_size; /* in bytes, for all threads together */
} SpExecTuning;

/* What sp_exec_format does, with a tuning of the caller's. */
bool sp_exec_read(SpReading *reading, SpExecTuning tuning, GError **error);

/* The `key: value` lines of a callgrind file, which say what its cost lines mean. */
#pragma once

#include "stats/format/format.h"

#define SP_CALLGRIND_MAX_POSITIONS 3

typedef struct {
    SpReading *reading;
    SpProfile *profile;

    /* A cost line is its positions, then its events. */
    unsigned n_positions;
    unsigned line_position; /* SP_CALLGRIND_MAX_POSITIONS if none of them is a line */
    unsigned n_events;
    SpMetricId metrics[SP_MAX_METRICS]; /* by event */

    uint64_t part_sums[SP_MAX_METRICS]; /* by event: the self costs read of this part */
    const char *last_key;               /* that the file's creator ends each part with, or NULL */
    bool awaits_last_key;
    bool calls_are_placeholders;

    bool has_creator;
    bool is_ours;
    GHashTable *long_names; /* event → what its `event:` line says */
} SpCallgrindHeader;

void sp_callgrind_header_init(SpCallgrindHeader *header, SpReading *reading, SpProfile *profile);
void sp_callgrind_header_clear(SpCallgrindHeader *header);

/* Unknown keys are ignored. */
bool sp_callgrind_header_read(SpCallgrindHeader *header, SpSpan key, SpSpan value, GError **error);

/* A decimal or 0x number up to 2^63 - 1. */
bool sp_callgrind_parse_count(SpSpan text, SpCost *count);

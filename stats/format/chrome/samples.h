/* The sampled stacks of a Chrome trace: those that point into "stackFrames", and V8's. */
#pragma once

#include "stats/profile/profile.h"
#include "util/json_value.h"

/* What one thread has spent in one stack. */
typedef struct {
    uint32_t thread;
    uint32_t frame;
    SpCost count;
    SpCost time; /* in nanoseconds; only V8 gives it */
} SpChromeTally;

typedef struct {
    SpSymbols symbols;
    SpStrings frame_ids;
    GArray *frames;  /* of SpNode, by id; the first is the root */
    GArray *tallies; /* of SpChromeTally */
    bool has_times;

    SpIntMap tally_index; /* (thread, frame) → tally */
    SpStrings recording_ids;
    GArray *recordings;
    GString *key;
    bool overflowed;
} SpChromeSamples;

void sp_chrome_samples_init(SpChromeSamples *samples);
void sp_chrome_samples_clear(SpChromeSamples *samples);

/* A member of "stackFrames". */
bool sp_chrome_add_frame(SpChromeSamples *samples, const SpJson *entry, GError **error);

bool sp_chrome_add_sample(SpChromeSamples *samples, uint32_t thread, const char *frame_id,
                          SpCost count, GError **error);

/* A V8 profile, or a piece of one. Any of the lists may be NULL. */
typedef struct {
    const char *id;  /* which its pieces share */
    uint32_t thread; /* that of the first piece is the one that was sampled */
    const SpJson *nodes;
    const SpJson *samples;
    const SpJson *time_deltas;
} SpV8Piece;

bool sp_chrome_add_v8_piece(SpChromeSamples *samples, const SpV8Piece *piece, GError **error);

/* Ends the adding. Frames that were never defined become `unknown`; returns how many. */
size_t sp_chrome_samples_finish(SpChromeSamples *samples);

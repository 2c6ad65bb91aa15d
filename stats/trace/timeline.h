/* Turns the stacks that time is charged to, one after another, into calls with a start and an end.
 * It keeps only the calls that are open, and the slices add up to the profile by construction. */
#pragma once

#include "stats/trace/ledger.h"

typedef struct SpTimeline SpTimeline;

/* Borrows both. */
SpTimeline *sp_timeline_new(const SpSliceSink *sink, const SpLedger *ledger);
void sp_timeline_free(SpTimeline *timeline);

/* The number of the track with this key. If it is new, `name` says whether the sink wants it. */
uint32_t sp_timeline_track(SpTimeline *timeline, uint64_t key, const char *name);

/* The stack `node` was the track's from `start` until `end`. */
void sp_timeline_add(SpTimeline *timeline, uint32_t number, SpNodeId node, uint64_t start,
                     uint64_t end);

/* Gives a track another name than the one it was made with. */
void sp_timeline_rename(SpTimeline *timeline, uint64_t key, const char *name);

/* Ends the open calls, and names the tracks. */
void sp_timeline_finish(SpTimeline *timeline);

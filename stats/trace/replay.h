/* Replays the lines of a trace, in order, into profiles. Each line goes to the model of its CPU,
 * which knows what its tick means. */
#pragma once

#include "stats/trace/events.h"

typedef struct SpReplay SpReplay;

/* Borrows from `reading`. Fails if a binary can't be read. */
SpReplay *sp_replay_new(const SpReading *reading, GError **error);
void sp_replay_free(SpReplay *replay);

/* Keeps no pointer to an event, its site or its text. */
void sp_replay_events(SpReplay *replay, const SpEvent *events, size_t count);

/* Adds the profiles and notes to `reading`, or says why there are none. */
bool sp_replay_finish(SpReplay *replay, SpReading *reading, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpReplay, sp_replay_free)

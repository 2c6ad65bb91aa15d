/* Turns what the recorder left in a directory into one profile, of all threads and processes. */
#pragma once

#include "stats/profile/profile.h"
#include "util/notes.h"

/* Its one metric is named `timer`. It has no frames if nothing was recorded. Names are as stored.
 * `*bias` is about what was taken off each event, in nanoseconds. */
SpProfile *sp_recording_read(const char *directory, const char *timer, uint64_t *bias,
                             SpNotes *notes, GError **error);

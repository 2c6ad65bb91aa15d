/* Reads logs that have `name: 12.3ms` anywhere in a line, entry by entry. */
#pragma once

#include "stats/profile/timing_log.h"
#include "util/input.h"

/* Adds the entries of `input` to `log`; finding none is an error. A bad number is a warning.
 * The caller finishes the input. */
bool sp_read_timing_log(SpInput *input, SpTimingLog *log, SpNotes *notes, GError **error);

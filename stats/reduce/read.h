/* Reads a run's traces for `reduce`, and records how. */
#pragma once

#include "stats/format/format.h"
#include "stats/profile/origin.h"

/* Adds a profile for each CPU to `profiles`, with names as they are stored. What is said about the
 * traces goes to `notes`, and is kept in the origin too. */
SpOrigin *sp_reduce_read(const GPtrArray *traces, const SpReadOptions *options, GPtrArray *profiles,
                         SpNotes *notes, GError **error);

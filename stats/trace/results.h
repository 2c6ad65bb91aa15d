/* What a trace comes to once it has been replayed: profiles and notes, or why there are none. */
#pragma once

#include "stats/trace/machine.h"

/* Adds a profile to `reading` for each part of the ledger that has a cost, and ends the timeline.
 * `configs` are those of sp_cpu_configs_beside(). */
bool sp_add_trace_results(SpReading *reading, SpMachine *machine, GHashTable *configs,
                          GError **error);

/* Tells which flags make an O3 trace exact. */
void sp_note_unresolved_time(SpNotes *notes);

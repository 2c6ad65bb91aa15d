/* The CPUs and caches of one dump, and the totals over them that the ready formulas start from. */
#pragma once

#include "stats/measure/stat_roles.h"
#include "util/notes.h"
#include "util/value.h"

typedef struct SpMachine SpMachine;

/* `system` is the only one that counts, or NULL for all. It is borrowed, like every string here. */
SpMachine *sp_machine_new(const char *system);
void sp_machine_free(SpMachine *machine);

void sp_machine_add(SpMachine *machine, const SpRole *role, const char *name, SpValue value);

/* The number of a quantity, such as "l1d_misses", that ready.yaml may write after an @. */
guint sp_quantity_named(const char *name);

/* Whether it is a ratio that gem5 printed, which can't be differenced or weighted. */
bool sp_quantity_is_printed(guint quantity);

/* Absent if the dump lacks it, or if it is ambiguous, which `notes` hears of.
 * The names of the stats behind it are added to `sources`, unless that is NULL. */
SpValue sp_machine_quantity(SpMachine *machine, guint quantity, GPtrArray *sources, SpNotes *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpMachine, sp_machine_free)

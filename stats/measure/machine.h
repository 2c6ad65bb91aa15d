/* The stats of one dump that have a role, sorted by the CPU, cache or memory that owns them. */
#pragma once

#include "jobs/config_ini.h"
#include "stats/measure/stat_dump.h"
#include "stats/measure/stat_roles.h"
#include "util/notes.h"

/* A run's parameters, which are read only if a question needs them. Either of the first two may be
 * set; `loaded` belongs to whoever made this. */
typedef struct {
    const char *path;
    const SpConfig *config;
    SpConfig *loaded;
} SpLazyConfig;

/* Everything here is borrowed, and may be NULL. */
typedef struct {
    const char *system;        /* the only one that counts */
    const GArray *cpu_numbers; /* of uint64_t: the only cores that count */
    SpLazyConfig *config;
    SpNotes *notes; /* hears why an answer is absent */
    guint n_extras; /* the dump's last stats are from other files, and so of no CPU or cache */
} SpMachineScope;

typedef struct {
    const SpRole *role;
    const char *name;
    SpValue value;
} SpRoleStat;

typedef struct {
    const SpOwner *owner; /* NULL for the stats of the whole simulation */
    GArray *stats;        /* of SpRoleStat */
} SpPart;

typedef struct {
    SpMachineScope scope;
    GPtrArray *parts;  /* in the file's order */
    GPtrArray *clocks; /* those of the parts that are clock domains */
    GHashTable *by_owner;
    GPtrArray *cpus;    /* see sp_machine_cpus(); NULL until then */
    GPtrArray *cores;   /* the same, for sp_machine_cores() */
    GPtrArray *sources; /* if the caller sets it, it gets the name of each stat that is read */
} SpMachine;

/* `dump` must have been read with a query's tags. */
SpMachine *sp_machine_new(const SpDump *dump, const SpMachineScope *scope);
void sp_machine_free(SpMachine *machine);

static inline const SpPart *sp_machine_part(const SpMachine *machine, guint index)
{
    return machine->parts->pdata[index];
}

static inline const SpRoleStat *sp_part_stat(const SpPart *part, guint index)
{
    return &g_array_index(part->stats, SpRoleStat, index);
}

bool sp_part_has(const SpPart *part, SpRoleId role);

/* The sum of a part's stats in that role, as a double; 0 if it has none. They are no source. */
double sp_part_amount(const SpPart *part, SpRoleId role);

/* The same exactly, or absent. The stats become sources. */
SpValue sp_machine_read(SpMachine *machine, const SpPart *part, SpRoleId role);

/* The same, of only the shares of a cache's stat that `requestors` (a set of SpOwner) asked for. */
SpValue sp_machine_read_shares(SpMachine *machine, const SpPart *part, SpRoleId role,
                               GHashTable *requestors);

/* The sum over the parts that have the role, under the best of its names that any has. */
SpValue sp_machine_read_all(SpMachine *machine, SpRoleId role);

/* The value of an object's parameter in the run's configuration; NULL if that is not known. */
const char *sp_machine_parameter(SpMachine *machine, const SpOwner *owner, const char *key);

/* A hint for the user, which is printed once however many runs it is true of. */
#define sp_machine_hint(machine, ...)                                               \
    ((machine)->scope.notes                                                         \
         ? sp_notes_add((machine)->scope.notes, SP_NOTE_HINT, NULL, 0, __VA_ARGS__) \
         : (void)0)

/* Gives such a hint if the two parts are of different systems, and says whether they are. */
bool sp_machine_mixes_systems(SpMachine *machine, const SpPart *a, const SpPart *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpMachine, sp_machine_free)

/* Which stats the ready formulas are made of, and which CPU or cache each belongs to.
 * The names are data, in configs/stats/ready.yaml. */
#pragma once

#include "util/yaml.h"

typedef enum {
    SP_ROLE_NONE,

    SP_ROLE_TICKS,
    SP_ROLE_FINAL_TICK,
    SP_ROLE_FREQUENCY,
    SP_ROLE_NEVER_RESET, /* counts from the start in most versions, whatever was reset */

    SP_ROLE_INSTS,
    SP_ROLE_CYCLES,
    SP_ROLE_PRINTED_IPC,
    SP_ROLE_PRINTED_CPI,
    SP_ROLE_BRANCH_MISSES,
    SP_ROLE_BRANCHES,

    SP_ROLE_MISSES,
    SP_ROLE_ACCESSES,
    SP_ROLE_COUNT,
} SpRoleKind;

typedef enum {
    SP_LEVEL_OTHER,
    SP_LEVEL_L1D,
    SP_LEVEL_L1I,
    SP_LEVEL_L2,
} SpCacheLevel;

/* A simulated object that has such stats. */
typedef struct {
    char *name;
    char *family;    /* the name without the numbers that end its parts */
    uint64_t number; /* of a CPU */
    bool named_like_cpu;
    bool switched; /* it takes over from the CPU with its number */
    SpCacheLevel level;
} SpOwner;

typedef struct {
    SpRoleKind kind;
    const SpOwner *owner; /* NULL for a stat of the whole simulation */
    int rank;             /* among an owner's stats of one kind, those of the lowest rank count */
    bool counts;          /* false for a prefetcher's share of a cache's misses */
} SpRole;

typedef struct {
    const SpYamlNode *config;
    GHashTable *owners; /* by name */
} SpRoleFinder;

/* Borrows `ready`. */
SpRoleFinder sp_role_finder_new(const SpYaml *ready);
void sp_role_finder_clear(SpRoleFinder *finder);

SpRole sp_find_global_role(const SpRoleFinder *finder, const char *name);

/* The finder keeps the owner. */
SpRole sp_find_owned_role(SpRoleFinder *finder, const char *name);

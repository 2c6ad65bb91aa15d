/* Which stats the ready formulas are made of, and which CPU or cache each belongs to.
 * The names are data, in configs/stats/. */
#pragma once

#include "util/yaml.h"

/* The roles that the code asks for. Those that only formulas use get the numbers after these. */
enum {
    SP_ROLE_NONE,

    SP_ROLE_TICKS,
    SP_ROLE_FINAL_TICK,
    SP_ROLE_ALL_INSTS, /* in most versions, no reset touches these two */
    SP_ROLE_ALL_OPS,

    SP_ROLE_INSTS,
    SP_ROLE_CYCLES,
    SP_ROLE_VM_EXITS,
    SP_ROLE_SLEEP, /* cycles that are left out of a CPU's count */
    SP_ROLE_IDLE,  /* cycles that are in it */
    SP_ROLE_CLOCK,
    SP_ROLE_PRINTED_IPC,
    SP_ROLE_PRINTED_CPI,
    SP_ROLE_BRANCH_MISSES,
    SP_ROLE_BRANCHES,
    SP_ROLE_WIDTHS,

    SP_ROLE_MISSES,
    SP_ROLE_ACCESSES,
    SP_ROLE_TAGS, /* shows a cache whose counts were all left out */
    SP_ROLE_BYTES_READ,
    SP_ROLE_BYTES_WRITTEN,
    SP_ROLE_GPU_TICKS,
    SP_BUILT_IN_ROLES,
};

typedef guint SpRoleId;

typedef enum {
    SP_LEVEL_OTHER,
    SP_LEVEL_L1D,
    SP_LEVEL_L1I,
    SP_LEVEL_MIDDLE, /* between the L1 and a cache that is named L2 */
    SP_LEVEL_L2,
    SP_LEVEL_L3,
    SP_LEVEL_LAST, /* only in questions: the last of those that the machine has */
} SpCacheLevel;

/* A simulated object, as far as its name tells. */
typedef struct {
    char *name;
    char *family;    /* the name without the numbers that end its parts */
    uint64_t number; /* of the core that it belongs to */
    bool is_ignored;
    bool named_like_cpu;
    bool switched; /* it takes over from the CPU with its number */

    SpCacheLevel level;
    bool is_private;
    bool may_lack_hits;
} SpOwner;

typedef struct {
    SpRoleId id;
    const SpOwner *owner; /* NULL for a stat of the whole simulation */
    guint rank;           /* among an owner's stats of one role, those of the lowest rank count */

    bool is_prefetch;
    bool counts_prefetches;   /* they then go with whichever requestors use the cache */
    const SpOwner *requestor; /* of a share of a cache's stat, if that may be a CPU; else NULL */
    guint bucket;             /* of one of a stage's `widths` */
} SpRole;

typedef struct SpRoleFinder SpRoleFinder;

/* It knows no role yet. Borrows `ready`. */
SpRoleFinder *sp_role_finder_new(const SpYaml *ready);
void sp_role_finder_free(SpRoleFinder *finder);

/* Learns a map such as ready.yaml's `roles`, which it borrows, unless it knows that one. */
void sp_role_finder_learn(SpRoleFinder *finder, const SpYamlNode *roles);

/* SP_ROLE_NONE if there is no such role. */
SpRoleId sp_role_named(const SpRoleFinder *finder, const char *name);

/* The finder keeps the owners. */
SpRole sp_find_role(SpRoleFinder *finder, const char *name);
const SpOwner *sp_owner_named(SpRoleFinder *finder, SpSpan text);

/* The first part of its name; empty if that is all. */
SpSpan sp_owner_system(const SpOwner *owner);

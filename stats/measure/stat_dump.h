/* One dump of gem5's statistics, and the names that all the dumps of a sweep share. */
#pragma once

#include <glib.h>

#include "stats/measure/stat_kind.h"
#include "util/value.h"

/* A name with its comment. It lasts as long as its catalog. */
typedef struct {
    const char *name;
    const char *description; /* these two are "" where the file gives none */
    const char *unit;
    uint32_t id;     /* of the name, counting from 0. It depends on timing, so never sort by it */
    const void *tag; /* what the catalog's SpStatTagFunc made of the name */
    SpStatKind kind; /* known only if it has a tag */
} SpStatInfo;

typedef struct {
    const SpStatInfo *info;
    SpValue value;
} SpStat;

typedef struct {
    char *label;            /* NULL if it has none */
    uint64_t line;          /* of its Begin line */
    bool complete;          /* it has its End line */
    const char *damage;     /* why dumps may have been lost here, which also makes it incomplete */
    uint64_t damage_offset; /* how far below `line` that shows */
    GArray *stats;          /* of SpStat: the wanted ones, in the file's order */

    /* The first wanted stat whose value is no number, and how far below `line` it is. */
    const char *bad_name;
    uint64_t bad_offset;
} SpDump;

SpDump *sp_dump_new(guint expected_stats);
void sp_dump_free(SpDump *dump);

static inline const SpStat *sp_dump_stat(const SpDump *dump, size_t index)
{
    return &g_array_index(dump->stats, SpStat, index);
}

/* A stat from somewhere other than a dump. */
typedef struct {
    const char *name;
    const char *unit; /* may be NULL */
    SpValue value;
} SpSavedStat;

/* Says whether a stat is wanted (not NULL), and what for. Called once a name, one at a time. */
typedef const void *(*SpStatTagFunc)(const char *name, void *data);

/* Every name that was met. Any thread may add to it. */
typedef struct SpStatCatalog SpStatCatalog;

SpStatCatalog *sp_stat_catalog_new(SpStatTagFunc tag, void *data);
void sp_stat_catalog_free(SpStatCatalog *catalog);

/* The entry for `name`, with no comment. */
const SpStatInfo *sp_stat_catalog_add(SpStatCatalog *catalog, SpSpan name);

/* The entry for the same name with this comment. */
const SpStatInfo *sp_stat_catalog_describe(SpStatCatalog *catalog, const SpStatInfo *info,
                                           SpSpan description, SpSpan unit);

/* Appends those of `stats` that are wanted to `dump`. */
void sp_dump_add_saved(SpDump *dump, SpStatCatalog *catalog, const SpSavedStat *stats,
                       size_t count);

/* What a stat of this name and unit is. */
SpStatKind sp_stat_catalog_kind(const SpStatCatalog *catalog, const char *name, const char *unit);

/* The names, in an order that depends on timing, in an array that borrows them. */
GPtrArray *sp_stat_catalog_names(SpStatCatalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpDump, sp_dump_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStatCatalog, sp_stat_catalog_free)

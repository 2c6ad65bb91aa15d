/* The names, globs and formulas that were asked for, and which real stats they need. */
#pragma once

#include "jobs/job.h"
#include "stats/measure/formula.h"
#include "stats/measure/quantities.h"
#include "stats/measure/stat_names.h"
#include "util/notes.h"

typedef struct {
    char *text; /* as typed */
    char *name;
    guint first_term;         /* it added the terms from here to the next item's first */
    guint term;               /* its value */
    const char *formula;      /* NULL for a name or a glob */
    const SpYamlNode *origin; /* may be NULL */
} SpStatItem;

typedef enum {
    SP_FOUND_EXACT,
    SP_FOUND_ALIAS, /* by its name in another version of gem5 */
    SP_FOUND_TWIN,  /* it is the second line of a dump with the name that matches */

    /* It is read only for what it shows of others: that a member of a glob exists, or how wide a
     * histogram's buckets are. */
    SP_FOUND_WITNESS,
} SpTermMatchKind;

typedef struct {
    guint term;
    SpTermMatchKind kind;
    bool is_element;       /* of a distribution that the term names */
    const SpOwner *member; /* what a glob's last star stands for, such as a core; may be NULL */
} SpTermMatch;

/* What a real stat is wanted for: the `tag` of its SpStatInfo. */
typedef struct {
    SpRole role;
    bool is_twin; /* name#2 */
    guint n_matches;
    SpTermMatch matches[];
} SpStatTag;

/* A glob that a term's stats are found by. It owns its strings. */
typedef struct {
    guint term;
    char *text;
    char *canonical; /* what aliases are matched against; NULL if it takes none */
    bool of_elements;
    bool of_witnesses;
    char *members; /* the start of `text`, or "::" and its end, that names a member; may be NULL */
} SpQueryGlob;

typedef struct SpStatQuery {
    GArray *items; /* of SpStatItem */
    GArray *terms;
    SpYaml *names;
    SpYaml *ready;
    GArray *quantities;  /* of SpQuantity */
    SpCpiModels *models; /* NULL unless the CPI stack is used */

    const SpJobSet *jobs;
    char *clash; /* a ready formula that the item being added names, and the jobs supply too */
    GHashTable *item_numbers; /* by text and by name */
    GHashTable *ready_terms;
    GHashTable *by_name;       /* → a GArray of the terms for that stat */
    GHashTable *by_canonical;  /* the same, by sp_stat_canonical_name() */
    GHashTable *distributions; /* the canonical NAME::** of those that a name is one line of */
    GArray *globs;             /* of SpQueryGlob */

    /* These change as names are met. */
    SpRoleFinder *roles;
    GPtrArray *tags;
    GArray *matched;  /* of bool, for each term */
    GArray *adjusted; /* of atomic int, for each term: its SpSetValue was so in some dump */
} SpStatQuery;

/* Formulas may use the axes of `jobs`, which is borrowed and may be NULL. */
SpStatQuery *sp_stat_query_new(const SpJobSet *jobs);
void sp_stat_query_free(SpStatQuery *query);

/* See sp_stats_request_add(). */
bool sp_stat_query_add(SpStatQuery *query, const char *text, const SpYamlNode *origin, guint *item,
                       GError **error);

/* Adds the columns that are shown when none is asked for. */
void sp_stat_query_add_defaults(SpStatQuery *query);

/* Has every stat read that the CPI stack or the causes of a difference may need. */
void sp_stat_query_learn_all_roles(SpStatQuery *query);

/* Whether the choice of cores bears on any of its columns. */
bool sp_stat_query_follows_cpus(const SpStatQuery *query);

/* For each term, whether release 1.0.0 gave it another meaning in the dumps that were evaluated.
 * The caller frees the array. */
bool *sp_stat_query_find_redefined(const SpStatQuery *query);

static inline const SpStatItem *sp_stat_query_item(const SpStatQuery *query, guint index)
{
    return &g_array_index(query->items, SpStatItem, index);
}

/* Makes the stats that the terms from `first` on name known to sp_stat_query_tag(). */
void sp_stat_query_index(SpStatQuery *query, guint first);

/* An SpStatTagFunc, whose data is the query. */
const void *sp_stat_query_tag(const char *name, void *data);

/* Fails if `item` uses a name that was never met, offering the nearest of `names`. Inside
 * default(), that is a warning in `notes`. */
bool sp_stat_query_check(const SpStatQuery *query, guint item, const GPtrArray *names,
                         SpNotes *notes, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStatQuery, sp_stat_query_free)

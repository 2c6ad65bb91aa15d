/* Which measures to compare, and the limits that a gate holds them to. */
#pragma once

#include "stats/measure/measures.h"
#include "util/value.h"
#include "util/yaml.h"

typedef enum {
    SP_MAX_DROP,
    SP_MAX_RISE,
    SP_MAX_CHANGE,
    SP_MIN, /* these two bound the new value itself */
    SP_MAX,
    SP_LIMIT_KINDS,
} SpLimitKind;

typedef enum {
    SP_LIMIT_ABSOLUTE, /* 0.01 */
    SP_LIMIT_RELATIVE, /* 2% */
    SP_LIMIT_POINTS,   /* 1.5pt, of a profile's total */
} SpLimitScale;

/* Zeroed, it is an absolute 0 that wasn't given. */
typedef struct {
    bool given;
    SpLimitScale scale;
    SpValue amount;
} SpLimit;

/* An axis, an attribute or "job", and the values that it may have. */
typedef struct {
    char *name;
    char **values;
} SpCondition;

typedef struct {
    SpFamily family;
    char *pattern; /* a name or a glob; NULL for all, less the stats of the host */
    char *formula; /* "pattern = ...", if the check defines its stat itself; or NULL */
    guint item;    /* of a stat: its place in the request, once it has been added there */
    bool is_known; /* the runs have what it names, even if that gives no value */
    SpLimit limits[SP_LIMIT_KINDS];
    GArray *where; /* of SpCondition, which must all hold */
    char *origin;  /* "path:line" or a flag, for messages; may be NULL */
    const SpYamlNode
        *node; /* of an entry in a job file's `stats`, which must outlive it; else NULL */
} SpCheck;

/* An empty array that owns the checks added to it. */
GPtrArray *sp_checks_new(void);

/* Adds a check without limits. For a stat, `text` is what -s takes. It may be NULL. */
SpCheck *sp_checks_add(GPtrArray *checks, SpFamily family, const char *text);

/* The same, for "ipc", "category:copy" or "symbol:fib". */
SpCheck *sp_checks_add_measure(GPtrArray *checks, const char *text);

/* Adds each entry of a `checks` list. */
bool sp_checks_add_list(GPtrArray *checks, const SpYamlNode *list, GError **error);

/* The same from a file, which is such a list or has one under `checks`. */
bool sp_checks_add_file(GPtrArray *checks, const char *path, GError **error);

/* Adds a flag's "MEASURE=LIMIT", which replaces that limit of that measure in the first
 * `n_from_file` checks. */
bool sp_checks_add_flag(GPtrArray *checks, guint n_from_file, SpLimitKind kind, const char *text,
                        GError **error);

bool sp_checks_have_family(const GPtrArray *checks, SpFamily family);

/* Whether any is about categories or symbols, and whether any has a limit in points. */
bool sp_checks_have_costs(const GPtrArray *checks);
bool sp_checks_have_points(const GPtrArray *checks);

/* Whether it has a limit of one of the kinds from `first` to `last`. */
bool sp_check_has_limit(const SpCheck *check, SpLimitKind first, SpLimitKind last);

/* "2%", "1.5pt" or "0.01". Only a bound may be negative. */
bool sp_limit_parse(SpLimitKind kind, const char *text, SpLimit *limit, GError **error);

static inline bool sp_limit_is_bound(SpLimitKind kind)
{
    return kind == SP_MIN || kind == SP_MAX;
}

/* "max_drop 2%". The caller frees it. */
char *sp_limit_describe(SpLimitKind kind, const SpLimit *limit);

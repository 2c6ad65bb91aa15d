/* The columns of a results table: what each number is of. */
#pragma once

#include "stats/measure/stat_kind.h"
#include "util/int_map.h"
#include "util/intern.h"

typedef enum {
    /* Users name these, with the prefixes "", "category:", "symbol:" and "instruction:". */
    SP_FAMILY_STAT,
    SP_FAMILY_CATEGORY,
    SP_FAMILY_SYMBOL,      /* a function's self cost */
    SP_FAMILY_INSTRUCTION, /* one instruction's, named FUNCTION+OFFSET */
    SP_NAMED_FAMILIES,

    SP_FAMILY_TOTAL = SP_NAMED_FAMILIES, /* of the profile */
    SP_FAMILY_OWN_CATEGORY,              /* by each sample's own symbol, whatever called it */
    SP_FAMILY_CLAIM,                     /* one function's part in one category */
    SP_FAMILIES,
} SpFamily;

/* Where values come from. A run may be whole in one source and damaged in the other. */
typedef enum {
    SP_FROM_STATS,
    SP_FROM_PROFILES,
    SP_SOURCES,
} SpSource;

#define SP_TOTAL_NAME "total"
#define SP_RATIO_UNIT "Ratio"
#define SP_NO_ITEM G_MAXUINT

/* No string is NULL once the measure has been added. */
typedef struct {
    SpFamily family;
    const char *subject; /* "ipc", "copy" or "fib" */
    const char *detail;  /* a symbol's file or a claim's category, if that tells it from others */
    bool is_share;       /* its values are percentages of the profile's total */
    bool is_outdated;    /* the base stored it under an earlier meaning */
    guint metric;        /* of a cost: which of several --metric flags it is in, from 0 */
    const char *metric_name; /* as typed, if there are several; else "" */
    const char *unit;
    SpStatKind kind;
    guint item;       /* of a stat: which item of the request asked for it, or SP_NO_ITEM */
    const char *name; /* as users see it, such as "category:copy"; sp_measures_add() makes it */
} SpMeasure;

/* Measures numbered in order of arrival, and one copy of each text. Reference counted. */
typedef struct {
    GPtrArray *list;
    SpStrings texts;
    SpIntMap numbers;
    guint n_stats; /* in `list` */
} SpMeasures;

SpMeasures *sp_measures_new(void);
SpMeasures *sp_measures_ref(SpMeasures *measures);
void sp_measures_unref(SpMeasures *measures);

/* The number of the measure with this family, subject, detail, metric and `is_share`. It is added
 * if there is none, and takes the unit if it had none. `detail` and `unit` may be NULL. */
guint sp_measures_add(SpMeasures *measures, SpMeasure wanted);

/* The same for a function, whose name and file lose any home directory. */
guint sp_measures_add_function(SpMeasures *measures, SpMeasure wanted);

/* The number of the profile's total in one of the metrics, or in the first. */
guint sp_measures_total_in(SpMeasures *measures, guint metric);

static inline guint sp_measures_total(SpMeasures *measures)
{
    return sp_measures_total_in(measures, 0);
}

static inline SpMeasure *sp_measure_at(const SpMeasures *measures, guint number)
{
    return measures->list->pdata[number];
}

/* A lasting copy of `text`, at the same address for equal texts. Text that isn't UTF-8 is kept as
 * it would be printed, so that it matches a saved baseline's. */
const char *sp_measures_keep(SpMeasures *measures, const char *text);
const char *sp_measures_printf(SpMeasures *measures, const char *format, ...) G_GNUC_PRINTF(2, 3);

const char *sp_family_prefix(SpFamily family);

/* The family that a typed name belongs to. */
SpFamily sp_family_of(const char *name);

static inline SpSource sp_family_source(SpFamily family)
{
    return family == SP_FAMILY_STAT ? SP_FROM_STATS : SP_FROM_PROFILES;
}

/* A profile lists only the functions that cost something, so the others are 0 and not absent. */
static inline bool sp_family_omits_zeros(SpFamily family)
{
    return family == SP_FAMILY_SYMBOL || family == SP_FAMILY_INSTRUCTION ||
           family == SP_FAMILY_CLAIM;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpMeasures, sp_measures_unref)

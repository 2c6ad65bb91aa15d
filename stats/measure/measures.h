/* Runs reduced to named numbers. A comparison starts from these, whether they were just read or
 * come from a saved baseline. */
#pragma once

#include "jobs/job.h"
#include "stats/profile/profile.h"

typedef enum {
    SP_MEASURE_STAT,
    SP_MEASURE_CATEGORY,
    SP_MEASURE_SYMBOL,
    SP_MEASURE_KINDS,
} SpMeasureKind;

/* A number in SpMeasures.texts. */
typedef uint32_t SpTextId;

#define SP_EMPTY_TEXT 0

typedef struct {
    SpTextId name;
    SpTextId detail; /* a stat's unit, or a symbol's file */
    SpValue value;
} SpMeasure;

/* A line of config.ini. */
typedef struct {
    SpTextId name; /* section.key */
    SpTextId value;
} SpSetting;

/* Each array is NULL unless that was read. Costs are summed over the chosen CPUs. */
typedef struct {
    GArray *stats;       /* of SpMeasure */
    char *stats_problem; /* why they can't be trusted, or NULL */
    uint64_t n_dumps;

    GArray *categories;     /* of SpMeasure */
    GArray *own_categories; /* the same, by each sample's own symbol; NULL unless it has stacks */
    GArray *symbols;        /* of SpMeasure: self costs, by name and file */
    char *profile_problem;
    char **cpus; /* ends with NULL; NULL if there is no profile */
    SpMetric metric;
    SpValue total;

    GArray *settings; /* of SpSetting */
} SpMeasuredRun;

/* The runs of both sides, which share one copy of each name. */
typedef struct {
    SpStrings texts;
    GHashTable *runs; /* SpJob → SpMeasuredRun; the jobs are borrowed */
} SpMeasures;

SpMeasures *sp_measures_new(void);
void sp_measures_free(SpMeasures *measures);

/* The measures of `job`, which start empty. */
SpMeasuredRun *sp_measures_of(SpMeasures *measures, const SpJob *job);

/* Text that isn't UTF-8 is kept as it would be printed, so that it matches a baseline's. */
SpTextId sp_measures_intern(SpMeasures *measures, const char *text);

static inline const char *sp_measures_text(const SpMeasures *measures, SpTextId id)
{
    return sp_strings_text(&measures->texts, id);
}

/* An empty array of SpMeasure. */
GArray *sp_measure_array_new(size_t capacity);

/* `detail` may be NULL. */
void sp_measures_append(SpMeasures *measures, GArray *array, const char *name, const char *detail,
                        SpValue value);

/* What a measure's name starts with: "", "category:" or "symbol:". */
const char *sp_measure_prefix(SpMeasureKind kind);

/* Whether costs in these two can be added or subtracted. */
bool sp_metrics_are_alike(const SpMetric *a, const SpMetric *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpMeasures, sp_measures_free)

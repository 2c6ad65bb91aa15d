/* Everything that the user asked for, with flags and job files merged and checked, and what was
 * read for it. A command opens a study, reads it, and shows what the steps make of it:
 *
 *     g_autoptr(SpStudy) study = sp_study_open(&flags, SP_STUDY_TABLE, error);
 *     if (study && sp_study_read(study, error))
 *         results = sp_study_table(study, SP_SHAPED, &notes, error);
 */
#pragma once

#include "stats/compare/checks.h"
#include "stats/compare/comparison.h"
#include "stats/measure/shaping.h"
#include "stats/study/baseline.h"
#include "stats/sweep/profile_choice.h"

/* What to measure, and how to judge it. */
typedef struct {
    char **stats;
    bool categories;
    bool symbols;
    bool instructions;
    bool share;

    const char *baseline;
    const char *base_metric;
    SpOptionalReal alpha;
    const char *tolerance;

    char **checks;
    char **limits[SP_LIMIT_KINDS];
    bool allow_inconclusive;
    bool skip_nan;
    bool allow_unequal_dumps;
} SpCompareFlags;

/* As typed. Each command has flags for only some of it. The study borrows every string. */
typedef struct {
    SpRunFlags runs;
    SpProfileFlags source;
    SpShapeFlags shape;
    SpCompareFlags compare;
    bool delta;
    const char *pareto;
    bool sum_dumps;
    bool saves_every_stat; /* and not only those that were named */
    const char *base;   /* a directory, a job file, one run's file or a saved baseline; or NULL */
    char *const *paths; /* of the new side, which is the only one unless there is a base */
} SpStudyFlags;

typedef enum {
    SP_STUDY_PROFILES, /* a row for each CPU; the command says what it wants of the profiles */
    SP_STUDY_TABLE,
    SP_STUDY_COMPARE,
    SP_STUDY_GATE,
    SP_STUDY_REPORT, /* a table, profiles, and a comparison or a gate if the flags ask for one */
    SP_STUDY_SAVE,
} SpPurpose;

/* All NULL for a base that isn't there. */
typedef struct {
    SpJobSet *jobs;
    SpBaseline *saved; /* NULL unless the runs are a saved baseline's */
    char *weights;     /* an axis or a file; NULL if there are none */
    SpResults *runs;
    SpShaping shaping;
} SpStudySide;

typedef struct {
    SpStudyFlags flags;
    SpPurpose purpose;
    SpStudySide sides[SP_SIDES];
    SpJobSet *jobs; /* the new side's */
    SpMeasures *measures;

    GPtrArray *columns; /* of SpCheck, without limits: the measures that were named, in order */
    GArray *goals;      /* of SpGoal, whose measures are among those; NULL without --pareto */
    GPtrArray *checks;  /* of SpCheck: what is compared, with any limits */
    bool is_gate;
    bool compares_all; /* no measure was named, so every stat, category or symbol is compared */
    SpLimit tolerance;
    SpComparison
        *comparison; /* NULL if nothing is compared. Until it is judged, it has no values */

    /* Before sp_study_read(), a command may ask for more, but never for less. */
    SpStatsRequest *stats;
    SpProfileRequest profiles;
    bool reads_stats;
    bool reads_profiles;
    bool reads_config;
    /* Functions' costs are read only for causes, in a second sweep over the few runs that need
     * them. `work` then gets those runs again. */
    bool defers_functions;
    /* Optional, and as in SpSweep. They get the base's runs first. */
    void (*work)(SpRun *run, SpSide side, void *data);
    bool (*deliver)(SpRun *run, SpSide side, void *data, GError **error);
    void *data;

    GHashTable *hints_seen;
} SpStudy;

/* Finds the jobs, the measures and the pairs, but reads no run. */
SpStudy *sp_study_open(const SpStudyFlags *flags, SpPurpose purpose, GError **error);
void sp_study_free(SpStudy *study);

/* Reads each run once, into its side's `runs`, and prints the warnings. */
bool sp_study_read(SpStudy *study, GError **error);

/* The side whose job file gives `key`. The base's counts if the new side has none, or else a gate
 * would pass without the limits that the user sees there. */
const SpJobSet *sp_study_jobs_with(const SpStudy *study, const char *key);

/* Sets `base` and `paths` from the operands of compare or check: BASE NEW, a saved baseline alone,
 * or else the new side only. */
bool sp_take_compare_operands(SpStudyFlags *flags, char *const *operands, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStudy, sp_study_free)

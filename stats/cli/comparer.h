/* One comparison, from flags to verdicts and their causes:
 *
 *     g_autoptr(SpComparer) comparer = sp_comparer_open(&inputs, error);
 *     if (comparer && sp_comparer_run(comparer, error))
 *         sp_comparer_explain(comparer, 0);   // and then show comparer->result
 *
 * stats/view/table/comparison_tables.h makes tables of the result. */
#pragma once

#include "stats/cli/compare_flags.h"
#include "stats/compare/comparison.h"
#include "stats/sweep/baseline.h"

typedef enum {
    SP_COMPARE_FREELY,
    SP_COMPARE_AS_GATE,
    SP_COMPARE_AS_GATE_IF_LIMITED, /* by the flags or the job file */
    SP_COMPARE_NOTHING,            /* only read the new side, for sp_comparer_save() */
} SpCompareMode;

/* All borrowed. */
typedef struct {
    SpCompareMode mode;
    const SpRunFlags *runs;
    const SpProfileFlags *source;
    const SpCompareFlags *flags;
    const char *base;   /* a directory, a job file, one run's file or a saved baseline; or NULL */
    char *const *paths; /* of the new side, as for any command; or one job file */
} SpCompareInputs;

typedef struct {
    SpCompareInputs inputs;
    SpJobSet *jobs;       /* the new side; under --baseline, both */
    SpJobSet *base_jobs;  /* NULL unless the base is runs of its own */
    SpBaseline *baseline; /* NULL unless the base is a saved one */
    GPtrArray *checks;    /* of SpCheck: the measures, and any limits */
    bool chose_measures;  /* none were named, and so every stat, category or symbol is compared */
    SpLimit tolerance;
    SpComparison *result; /* paired when opened, and judged when run */
    GHashTable *hints_seen;

    /* Before sp_comparer_run(), a command may ask for more. It must not ask for less, nor limit
     * the functions. What no measure needs is `optional`. */
    SpStatsRequest *stats;
    SpProfileRequest profiles;
    bool reads_stats;
    bool reads_profiles;
    bool reads_config;

    /* Optional, and as in SpSweep. They get the base's runs first, if it has any of its own. */
    void (*work)(SpRun *run, SpSide side, unsigned threads, SpProgress *progress, void *data);
    bool (*deliver)(SpRun *run, SpSide side, void *data, GError **error);
    void *data;
} SpComparer;

/* Finds the jobs, the measures and the pairs, but reads no run. */
SpComparer *sp_comparer_open(const SpCompareInputs *inputs, GError **error);
void sp_comparer_free(SpComparer *comparer);

/* Reads each run once, and gives each change its verdict. */
bool sp_comparer_run(SpComparer *comparer, GError **error);

/* Finds the causes for the `most` pairs that changed most (0 for all that changed). Only now, and
 * only for those, does it read the profiles and config.ini files that no measure needed. */
void sp_comparer_explain(SpComparer *comparer, size_t most);

/* For SP_COMPARE_NOTHING: reads the runs and writes a baseline. If any is missing or damaged, it
 * says so and writes nothing; that is no error, but `*saved` is false. */
bool sp_comparer_save(SpComparer *comparer, const char *path, bool *saved, GError **error);

/* Sets `base` and `paths` from the operands of compare or check: BASE NEW, a saved baseline alone,
 * or else the new side only. */
bool sp_take_compare_operands(SpCompareInputs *inputs, char *const *operands, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpComparer, sp_comparer_free)

/* What a comparison found: pairs of experiments, how each measure changed, and why. */
#pragma once

#include "stats/measure/results.h"
#include "stats/measure/summary.h"

#define SP_DEFAULT_ALPHA 0.05

/* The name of a change that stands for a damaged run, where no measure shows the damage. */
#define SP_WHOLE_RUN "run"

typedef enum {
    SP_BASE,
    SP_NEW,
    SP_SIDES,
} SpSide;

/* From the most urgent. A gate gives fail, pass, inconclusive or missing. */
typedef enum {
    SP_VERDICT_FAIL,
    SP_VERDICT_HIGHER,
    SP_VERDICT_LOWER,
    SP_VERDICT_INCONCLUSIVE,
    SP_VERDICT_MISSING,
    SP_VERDICT_SAME,
    SP_VERDICT_PASS,
    SP_VERDICTS,
} SpVerdict;

/* One measure of one pair. Its strings belong to the comparison's measures. */
typedef struct {
    const char *name; /* without the prefix of its family */
    const char *unit;
    const char *reason;      /* why it is missing, or the limit that judged it; may be NULL */
    SpValue mean[SP_SIDES];  /* over the repeats */
    uint32_t runs[SP_SIDES]; /* that gave a value */
    double difference;       /* sp_change_delta() as a double, and so NaN where that is absent */
    double margin; /* half the interval of the delta. These three are NaN without a test */
    double p;
    double p_adjusted;
    double size; /* by which it is ranked */
    guint column;
    SpFamily family;
    SpVerdict verdict;
    bool share; /* the values are percentages of the profile's total */
} SpChange;

/* A parameter of config.ini that differs. A side that lacks it has NULL. */
typedef struct {
    const char *name;
    const char *value[SP_SIDES];
    size_t n_objects; /* in which it changed alike; if several, `name` has a * for their numbers */
    bool is_echo;     /* it follows from another change, as the tags' size does from the cache's */
} SpSettingChange;

/* The functions behind one category's change. */
typedef struct {
    SpChange change;
    GArray *functions; /* of SpChange: their parts in the category, which add up to it */
} SpCategoryCauses;

/* What accounts for a pair's difference. Only what differs is listed, largest first. */
typedef struct {
    SpChange total;     /* of the profiles; its name is NULL if there are none to compare */
    GArray *functions;  /* of SpChange, without tests */
    GArray *categories; /* the same */
    /* Of SpCategoryCauses: for the categories past their limits, or the one that changed most. */
    GArray *by_category;
    bool is_of_category; /* a category is what the pair stands out for */
    GArray *settings;    /* of SpSettingChange */

    struct SpTimeAccount *time; /* NULL if the statistics give none */
} SpCauses;

/* One experiment, or one group, on both sides. */
typedef struct {
    const char *name;
    SpRow *rows[SP_SIDES];     /* one of them may be NULL */
    GPtrArray *runs[SP_SIDES]; /* the rows of the runs behind those */
    const SpResults *results;  /* the table of sp_pair_row() */
    GArray *changes;           /* of SpChange, by sp_change_rank() */
    SpCauses *causes;          /* NULL unless it was explained */
    double time_change;        /* from 0 to 1, where every stat is compared; else 0 */
} SpPair;

/* A change, and the pair that it belongs to. */
typedef struct {
    const SpPair *pair;
    const SpChange *change;
} SpFinding;

/* One measure over all pairs. */
typedef struct {
    size_t counts[SP_VERDICTS];
    SpGeomean ratios; /* of new / base, over the pairs in which both are above 0 */
    /* The change that ranks first, and the first that is missing. A pair is NULL until then. */
    const SpPair *leading_pair;
    SpChange leading;
    const SpPair *missing_pair;
    SpChange missing;
} SpTrend;

/* The geometric mean as a change; NaN if it is over no pair. */
static inline double sp_trend_percent(const SpTrend *trend)
{
    return 100 * expm1(sp_geomean_log(trend->ratios));
}

typedef struct {
    /* Without a base, the first is NULL. Inside one sweep, both are the same table. */
    SpResults *sides[SP_SIDES];
    SpMeasures *measures;  /* theirs */
    GPtrArray *pairs;      /* of SpPair, in job order */
    GPtrArray *trends;     /* of SpTrend, by column; NULL for one that wasn't compared */
    const char *base_name; /* borrowed: the base's path, or AXIS=VALUE; may be NULL */
    bool has_base;         /* if not, only bounds can be checked */
    bool is_gate;
    bool allows_unequal_dumps;
    const SpRow *longest_run; /* of the new side, by its dumps; may be NULL */
    double alpha;
    size_t counts[SP_VERDICTS];
    struct SpTimeReader *time_reader; /* behind the accounts of time; NULL until those are made */
} SpComparison;

/* It has no pairs yet. It takes a reference to each table; `base` may be NULL. */
SpComparison *sp_comparison_new(SpResults *base, SpResults *new);
void sp_comparison_free(SpComparison *comparison);

/* One of the rows may be NULL. */
void sp_comparison_add_pair(SpComparison *comparison, SpRow *base, SpRow *new);

/* Adds a change that has its verdict to the counts and the trends. */
void sp_comparison_tally(SpComparison *comparison, const SpPair *pair, const SpChange *change);

static inline SpPair *sp_comparison_pair(const SpComparison *comparison, guint index)
{
    return comparison->pairs->pdata[index];
}

/* How many changes all the pairs have. */
size_t sp_comparison_count(const SpComparison *comparison);

/* Whether a gate is open. */
bool sp_comparison_passes(const SpComparison *comparison, bool allow_inconclusive);

/* The row that stands for the pair: the new one, if it has one. */
static inline const SpRow *sp_pair_row(const SpPair *pair)
{
    return pair->rows[pair->rows[SP_NEW] ? SP_NEW : SP_BASE];
}

static inline const SpRow *sp_pair_run(const SpPair *pair, SpSide side, guint index)
{
    return pair->runs[side]->pdata[index];
}

/* That row's value of an axis or attribute, or NULL. */
const char *sp_pair_value(const SpPair *pair, const char *axis);

static inline SpChange *sp_change_at(const GArray *changes, guint index)
{
    return &g_array_index(changes, SpChange, index);
}

/* The pairs that are higher or lower in some measure, or past a limit, by their first changes.
 * The array borrows them. */
GPtrArray *sp_changed_pairs(const SpComparison *comparison);

/* new - base. Absent unless both are finite. */
SpValue sp_change_delta(const SpChange *change);

/* The delta, moved by `margins` times its margin, as a percentage of the size of the base.
 * Absent for a base of 0, except that no change at all is 0. */
SpValue sp_change_percent(const SpChange *change, int margins);

/* Sets `difference` and `size` from the means. */
void sp_change_measure_size(SpChange *change);

/* Orders two SpChange: by verdict and family, then stats by their relative change and costs by
 * their absolute one. 0 for a tie. */
int sp_change_rank(const void *a, const void *b);

/* "symbol:fib". The caller frees it. */
char *sp_change_label(const SpChange *change);

const char *sp_verdict_name(SpVerdict verdict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpComparison, sp_comparison_free)

#include "stats/compare/compare.h"

#include <math.h>

#include "stats/compare/check_scope.h"
#include "stats/compare/pair_values.h"
#include "stats/compare/significance.h"
#include "stats/compare/verdict.h"
#include "util/text.h"

/* What became of one check, over all pairs. */
typedef struct {
    bool had_a_chance; /* it covered a pair that could be read */
    bool matched;
    const char *weakness[SP_LIMIT_KINDS]; /* of a limit in the last row that it judged */
    bool had_force[SP_LIMIT_KINDS];       /* in some row, it had no weakness */
} Outcome;

/* A limit that applies to a row. */
typedef struct {
    guint row;
    SpLimitKind kind;
    const SpLimit *limit;
    Outcome *outcome;
} Duty;

typedef struct {
    SpComparison *comparison;
    const SpCompareOptions *options;
    SpNotes *notes;
    Outcome *outcomes;

    SpPair *pair;
    SpPairValues values; /* of the kind at hand */
    SpIntMap rows;       /* (slot, share) → row, for that kind */
    GArray *duties;
} Engine;

static const char *keep_text(const Engine *engine, const char *text)
{
    SpMeasures *measures = engine->comparison->measures;
    return sp_measures_text(measures, sp_measures_intern(measures, text));
}

static bool require_one_unit(const Engine *engine, GError **error)
{
    const SpMetric *metrics[2];
    if (engine->values.kind == SP_MEASURE_STAT ||
        !sp_pair_runs_find_unlike(&engine->values.runs, metrics))
        return true;
    return sp_fail(error,
                   "the profiles of '%s' measure different things, %s (in %s) and %s (in %s); "
                   "compare shares with --share, or choose with --metric and --base-metric",
                   engine->pair->name, metrics[0]->name, metrics[0]->unit, metrics[1]->name,
                   metrics[1]->unit);
}

static bool find_row(Engine *engine, guint slot, bool share, guint *row, GError **error)
{
    GArray *changes = engine->pair->changes;
    share &= engine->values.kind != SP_MEASURE_STAT;
    *row = sp_int_map_add(&engine->rows, sp_pair_key(slot, share), changes->len);
    if (*row < changes->len)
        return true;
    SpChange change =
        sp_pair_values_change(&engine->values, slot, share, engine->comparison->alpha);
    change.verdict = change.reason ? SP_VERDICT_MISSING : SP_VERDICT_PASS;
    g_array_append_val(changes, change);
    return share || require_one_unit(engine, error);
}

static bool add_rows(Engine *engine, guint index, guint slot, GError **error)
{
    const SpCheck *check = engine->options->checks->pdata[index];
    guint row;
    if (!engine->comparison->is_gate)
        return find_row(engine, slot, engine->options->share, &row, error);
    for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
        const SpLimit *limit = &check->limits[kind];
        if (!limit->given)
            continue;
        if (!find_row(engine, slot, engine->options->share || limit->scale == SP_LIMIT_POINTS, &row,
                      error))
            return false;
        Duty duty = {row, kind, limit, &engine->outcomes[index]};
        g_array_append_val(engine->duties, duty);
    }
    return true;
}

static bool covers_slot(const Engine *engine, const SpCheck *check, guint index)
{
    const SpMeasures *measures = engine->comparison->measures;
    const SpSlot *slot = sp_pair_slot(&engine->values, index);
    if (!check->pattern && check->kind == SP_MEASURE_SYMBOL) {
        SpChange change = sp_pair_values_change(&engine->values, index, false, 0);
        return sp_value_to_double(change.mean[SP_BASE]) != 0 ||
               sp_value_to_double(change.mean[SP_NEW]) != 0;
    }
    const char *name = sp_measures_text(measures, slot->name);
    if (engine->comparison->is_gate && sp_check_leaves_out_host(check, name))
        return false;
    return sp_check_covers_name(check, name) ||
           g_strcmp0(check->pattern, sp_measures_text(measures, slot->label)) == 0;
}

/* gem5 prints NaN for each ratio of counters that stayed 0. */
static bool skips_slot(const Engine *engine, const SpCheck *check, guint slot)
{
    bool may_skip = !check->pattern || (engine->options->skip_nan && sp_check_is_open_ended(check));
    return may_skip && sp_pair_values_never_finite(&engine->values, slot);
}

/* `n_real` slots come from the runs. A check that matches none of them still gets a row, and so
 * does, in place of thousands, a glob on a pair that can't be compared. */
static bool apply_check(Engine *engine, guint index, guint n_real, GError **error)
{
    const SpCheck *check = engine->options->checks->pdata[index];
    Outcome *outcome = &engine->outcomes[index];
    bool is_broken = engine->values.runs.problem != NULL;
    outcome->had_a_chance |= !is_broken;
    bool has_row = false;
    for (guint slot = 0; slot < n_real; slot++) {
        if (!covers_slot(engine, check, slot))
            continue;
        outcome->matched = true;
        if (is_broken && sp_check_is_open_ended(check))
            break;
        if (skips_slot(engine, check, slot))
            continue;
        if (!add_rows(engine, index, slot, error))
            return false;
        has_row = true;
    }
    const char *name = check->pattern ? check->pattern : "*";
    return has_row || add_rows(engine, index, sp_pair_values_slot(&engine->values, name), error);
}

static bool compare_kind(Engine *engine, SpMeasureKind kind, GError **error)
{
    const GPtrArray *checks = engine->options->checks;
    engine->values = sp_pair_values(engine->comparison, engine->pair, kind);
    if (engine->values.runs.doubt && !engine->values.runs.problem)
        sp_notes_add(engine->notes, SP_NOTE_WARNING, NULL, 0, "%s: %s", engine->pair->name,
                     engine->values.runs.doubt);
    guint n_real = engine->values.slots->len;
    bool done = true;
    for (guint i = 0; done && i < checks->len; i++) {
        const SpCheck *check = checks->pdata[i];
        if (check->kind == kind && sp_check_covers_pair(check, engine->pair))
            done = apply_check(engine, i, n_real, error);
    }
    sp_pair_values_clear(&engine->values);
    sp_int_map_clear(&engine->rows);
    return done;
}

static void adjust_p_values(GArray *changes)
{
    g_autofree double *p = g_new(double, changes->len + 1);
    for (guint i = 0; i < changes->len; i++)
        p[i] = sp_change_at(changes, i)->p;
    sp_holm_adjust(p, changes->len);
    for (guint i = 0; i < changes->len; i++)
        sp_change_at(changes, i)->p_adjusted = p[i];
}

/* A row takes the worst verdict of its limits, and names the first limit that gave it. */
static void apply_limits(const Engine *engine)
{
    for (guint i = 0; i < engine->duties->len; i++) {
        const Duty *duty = &g_array_index(engine->duties, Duty, i);
        SpChange *change = sp_change_at(engine->pair->changes, duty->row);
        if (change->verdict == SP_VERDICT_MISSING)
            continue;
        const char *weakness = sp_limit_weakness(change, duty->kind, duty->limit);
        duty->outcome->weakness[duty->kind] = weakness;
        duty->outcome->had_force[duty->kind] |= !weakness;
        SpVerdict verdict =
            sp_verdict_of_limit(change, duty->kind, duty->limit, engine->comparison->alpha);
        if (verdict < change->verdict || !change->reason) {
            g_autofree char *limit = sp_limit_describe(duty->kind, duty->limit);
            change->verdict = verdict;
            change->reason = keep_text(engine, limit);
        }
    }
}

static void apply_tolerance(const Engine *engine)
{
    for (guint i = 0; i < engine->pair->changes->len; i++) {
        SpChange *change = sp_change_at(engine->pair->changes, i);
        if (change->verdict != SP_VERDICT_MISSING)
            change->verdict = sp_verdict_of_change(change, &engine->options->tolerance,
                                                   engine->comparison->alpha);
    }
}

/* A run that is lost or damaged closes a gate, even if no limit is about it. */
static void account_for_damage(const Engine *engine)
{
    GArray *changes = engine->pair->changes;
    for (guint i = 0; i < changes->len; i++) {
        if (sp_change_at(changes, i)->verdict == SP_VERDICT_MISSING)
            return;
    }
    g_autofree char *damage = sp_pair_damage(engine->comparison, engine->pair);
    if (!damage)
        return;
    SpChange change = {.name = SP_WHOLE_RUN, .unit = "", .verdict = SP_VERDICT_MISSING};
    change.reason = keep_text(engine, damage);
    change.margin = change.p = change.p_adjusted = NAN;
    g_array_append_val(changes, change);
}

static bool compare_pair(Engine *engine, SpPair *pair, GError **error)
{
    engine->pair = pair;
    g_array_set_size(engine->duties, 0);
    for (SpMeasureKind kind = 0; kind < SP_MEASURE_KINDS; kind++) {
        if (sp_checks_have_kind(engine->options->checks, kind) &&
            !compare_kind(engine, kind, error))
            return false;
    }
    adjust_p_values(pair->changes);
    if (engine->comparison->is_gate) {
        apply_limits(engine);
        account_for_damage(engine);
    } else {
        apply_tolerance(engine);
    }
    g_array_sort(pair->changes, sp_change_rank); /* which is stable */
    for (guint i = 0; i < pair->changes->len; i++)
        engine->comparison->counts[sp_change_at(pair->changes, i)->verdict]++;
    return true;
}

/* The advice for a name that matches nothing, from the first pair that it covers. */
static char *suggest_name(const SpComparison *comparison, const SpCheck *check)
{
    guint first = 0;
    while (!sp_check_covers_pair(check, sp_comparison_pair(comparison, first)))
        first++;
    g_auto(SpPairValues) values =
        sp_pair_values(comparison, sp_comparison_pair(comparison, first), check->kind);
    g_autofree const char **names = g_new0(const char *, values.slots->len + 1);
    for (guint i = 0; i < values.slots->len; i++)
        names[i] = sp_measures_text(comparison->measures, sp_pair_slot(&values, i)->label);
    if (check->kind == SP_MEASURE_CATEGORY)
        return sp_suggest(check->pattern, names);

    g_autoptr(GPtrArray) nearest = sp_nearest_names(check->pattern, names, values.slots->len, 1);
    if (nearest->len)
        return g_strdup_printf("did you mean '%s'?", (const char *)nearest->pdata[0]);
    return g_strdup(check->kind == SP_MEASURE_STAT ? "'stats --list' shows the names"
                                                   : "'profile -n 0' shows the names");
}

static bool verify_matches(const Engine *engine, const SpCheck **unmatched, GError **error)
{
    for (guint i = 0; i < engine->options->checks->len; i++) {
        const SpCheck *check = engine->options->checks->pdata[i];
        if (!check->pattern || engine->outcomes[i].matched || !engine->outcomes[i].had_a_chance)
            continue;
        *unmatched = check;
        g_autofree char *advice = suggest_name(engine->comparison, check);
        return sp_check_fail(check, error, "'%s%s' matches no measure of any run; %s",
                             sp_measure_prefix(check->kind), check->pattern, advice);
    }
    return true;
}

static void warn_of_weak_limits(const Engine *engine)
{
    for (guint i = 0; i < engine->options->checks->len; i++) {
        const SpCheck *check = engine->options->checks->pdata[i];
        const Outcome *outcome = &engine->outcomes[i];
        for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
            if (outcome->weakness[kind] && !outcome->had_force[kind])
                sp_notes_add(engine->notes, SP_NOTE_WARNING, check->origin, 0, "%s",
                             outcome->weakness[kind]);
        }
    }
}

bool sp_compare_pairs(SpComparison *comparison, const SpCompareOptions *options, SpNotes *notes,
                      const SpCheck **unmatched, GError **error)
{
    for (guint i = 0; i < options->checks->len; i++) {
        if (!sp_check_verify_where(options->checks->pdata[i], comparison, error))
            return false;
    }
    g_autofree Outcome *outcomes = g_new0(Outcome, options->checks->len + 1);
    g_autoptr(GArray) duties = g_array_new(false, false, sizeof(Duty));
    Engine engine = {comparison, options, notes, outcomes, .duties = duties};
    for (guint i = 0; i < comparison->pairs->len; i++) {
        if (!compare_pair(&engine, sp_comparison_pair(comparison, i), error))
            return false;
    }
    warn_of_weak_limits(&engine);
    return verify_matches(&engine, unmatched, error);
}

#include "stats/compare/judge.h"

#include "stats/compare/check_scope.h"
#include "stats/compare/idle_cpus.h"
#include "stats/compare/importance.h"
#include "stats/compare/pair_values.h"
#include "stats/compare/verdict.h"
#include "stats/measure/significance.h"

typedef enum {
    COVER_UNKNOWN,
    COVER_YES,
    COVER_NO,
} Cover;

/* What became of one check, over all pairs. */
typedef struct {
    const SpCheck *check;
    GByteArray *covers; /* a Cover for each column, as matching a glob is slow */
    bool had_a_chance;  /* it covered a pair that could be read */
    bool matched;
    const char *weakness[SP_LIMIT_KINDS]; /* of a limit in the last change that it judged */
    bool had_force[SP_LIMIT_KINDS];       /* in some change, it had no weakness */
} Outcome;

/* A limit that applies to a change. */
typedef struct {
    guint change;
    SpLimitKind kind;
    Outcome *outcome;
} Duty;

typedef struct {
    SpComparison *comparison;
    const SpJudging *judging;
    SpNotes *notes;
    Outcome *outcomes;
    SpImportance *importance;

    /* Of the pair at hand. */
    SpPairValues values;
    GArray *changes;
    GArray *places; /* for each column, where in `changes` it was last put */
    GArray *duties;
} Judge;

static bool require_one_unit(const Judge *judge, GError **error)
{
    const SpEvidence *evidence = &judge->values.evidence;
    return !evidence->unlike_metric ||
           sp_fail(error,
                   "the profiles of '%s' measure different things, %s (in %s) and %s (in %s); "
                   "compare shares with --share, or choose with --metric and --base-metric",
                   judge->values.pair->name, evidence->metric->name, evidence->metric->unit,
                   evidence->unlike_metric->name, evidence->unlike_metric->unit);
}

/* Several checks may cover one measure, which still has one change. */
static guint find_change(Judge *judge, const SpSlot *slot)
{
    if (slot->column >= judge->places->len)
        g_array_set_size(judge->places, slot->column + 1);
    guint *place = &g_array_index(judge->places, guint, slot->column);
    if (*place < judge->changes->len &&
        sp_change_at(judge->changes, *place)->column == slot->column)
        return *place;
    *place = judge->changes->len;
    SpChange change = sp_slot_change(&judge->values, slot, judge->comparison->alpha);
    change.verdict = change.reason ? SP_VERDICT_MISSING : SP_VERDICT_PASS;
    g_array_append_val(judge->changes, change);
    return *place;
}

static bool is_of_shares(const Judge *judge, const SpCheck *check, SpLimitKind kind)
{
    return check->family != SP_FAMILY_STAT &&
           (judge->judging->share || check->limits[kind].scale == SP_LIMIT_POINTS);
}

static bool wants(const Judge *judge, const SpCheck *check, bool shares)
{
    for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
        if ((check->limits[kind].given || !judge->comparison->is_gate) &&
            is_of_shares(judge, check, kind) == shares)
            return true;
    }
    return false;
}

static guint add_change(Judge *judge, Outcome *outcome, const SpSlot *slot, bool share)
{
    guint change = find_change(judge, slot);
    for (SpLimitKind kind = 0; judge->comparison->is_gate && kind < SP_LIMIT_KINDS; kind++) {
        if (outcome->check->limits[kind].given &&
            is_of_shares(judge, outcome->check, kind) == share)
            g_array_append_vals(judge->duties, &(Duty){change, kind, outcome}, 1);
    }
    return change;
}

static bool covers_slot(const Judge *judge, Outcome *outcome, const SpSlot *slot, bool shares)
{
    const SpCheck *check = outcome->check;
    const SpMeasure *measure = sp_measure_at(judge->comparison->measures, slot->column);
    while (outcome->covers->len <= slot->column)
        g_byte_array_append(outcome->covers, &(guint8){COVER_UNKNOWN}, 1);
    guint8 *cover = &outcome->covers->data[slot->column];
    if (*cover == COVER_UNKNOWN) {
        bool is_left_out =
            judge->comparison->is_gate && sp_check_leaves_out_host(check, measure->name);
        *cover = sp_check_covers_measure(check, measure) && !is_left_out ? COVER_YES : COVER_NO;
    }
    if (*cover == COVER_NO || measure->is_share != shares)
        return false;
    return check->pattern || !sp_family_omits_zeros(check->family) ||
           sp_value_to_double(slot->values[SP_BASE]) != 0 ||
           sp_value_to_double(slot->values[SP_NEW]) != 0;
}

/* gem5 prints NaN for each ratio of counters that stayed 0. */
static bool skips_slot(const Judge *judge, const SpCheck *check, const SpSlot *slot)
{
    bool may_skip = !check->pattern || (judge->judging->skip_nan && sp_check_is_open_ended(check));
    return may_skip && sp_slot_is_never_finite(&judge->values, slot);
}

/* A glob may well cover idle CPUs beside busy ones, but not only those. */
static void refuse_if_all_idle(const Judge *judge, const guint *changes, guint count)
{
    const SpPair *pair = judge->values.pair;
    for (guint i = 0; i < count; i++) {
        const SpChange *change = sp_change_at(judge->changes, changes[i]);
        if (!sp_why_idle(judge->comparison, pair, change, judge->judging->query))
            return;
    }
    for (guint i = 0; i < count; i++) {
        SpChange *change = sp_change_at(judge->changes, changes[i]);
        change->reason = sp_why_idle(judge->comparison, pair, change, judge->judging->query);
        change->verdict = SP_VERDICT_MISSING;
    }
}

static SpSlot stand_in_for(const Judge *judge, const SpCheck *check, bool shares)
{
    SpMeasure measure = {check->family, check->pattern ? check->pattern : "*", .is_share = shares,
                         .unit = shares ? "%" : NULL, .item = SP_NO_ITEM};
    return sp_pair_values_find(&judge->values,
                               sp_measures_add(judge->comparison->measures, measure));
}

/* A check that matches no slot still gets a change. So does a glob on a pair that can't be
 * compared, in place of thousands. */
static void apply_check(Judge *judge, Outcome *outcome, bool shares)
{
    const SpCheck *check = outcome->check;
    bool is_broken = judge->values.evidence.problem != NULL;
    outcome->had_a_chance |= !is_broken;
    g_autofree guint *changes = g_new(guint, judge->values.n_slots + 1);
    guint count = 0;
    for (guint i = 0; i < judge->values.n_slots; i++) {
        const SpSlot *slot = &judge->values.slots[i];
        if (!covers_slot(judge, outcome, slot, shares))
            continue;
        outcome->matched = true;
        if (is_broken && sp_check_is_open_ended(check))
            break;
        if (!skips_slot(judge, check, slot))
            changes[count++] = add_change(judge, outcome, slot, shares);
    }
    if (count == 0) {
        SpSlot slot = stand_in_for(judge, check, shares);
        changes[count++] = add_change(judge, outcome, &slot, shares);
    }
    if (judge->comparison->is_gate && check->family == SP_FAMILY_STAT && !is_broken)
        refuse_if_all_idle(judge, changes, count);
}

static bool compare_source(Judge *judge, const SpPair *pair, SpSource source, GError **error)
{
    bool needs_one_unit = false;
    for (guint i = 0; i < judge->judging->checks->len; i++) {
        Outcome *outcome = &judge->outcomes[i];
        if (sp_family_source(outcome->check->family) != source ||
            !sp_check_covers_pair(outcome->check, pair))
            continue;
        if (!judge->values.slots)
            judge->values = sp_pair_values(judge->comparison, pair, source);
        if (wants(judge, outcome->check, false))
            apply_check(judge, outcome, false);
        if (wants(judge, outcome->check, true))
            apply_check(judge, outcome, true);
        needs_one_unit |= wants(judge, outcome->check, false);
    }
    const SpEvidence *evidence = &judge->values.evidence;
    if (judge->values.slots && evidence->doubt && !evidence->problem)
        sp_notes_add(judge->notes, SP_NOTE_WARNING, NULL, 0, "%s: %s", pair->name, evidence->doubt);
    sp_pair_values_clear(&judge->values);
    return !needs_one_unit || require_one_unit(judge, error);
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

/* A change takes the worst verdict of its limits, and names the first limit that gave it. */
static void apply_limits(const Judge *judge)
{
    for (guint i = 0; i < judge->duties->len; i++) {
        const Duty *duty = &g_array_index(judge->duties, Duty, i);
        const SpLimit *limit = &duty->outcome->check->limits[duty->kind];
        SpChange *change = sp_change_at(judge->changes, duty->change);
        SpVerdict verdict =
            change->verdict == SP_VERDICT_MISSING
                ? SP_VERDICT_MISSING
                : sp_verdict_of_limit(change, duty->kind, limit, judge->comparison->alpha);
        const char *weakness =
            verdict == SP_VERDICT_PASS ? sp_limit_weakness(change, duty->kind, limit) : NULL;
        duty->outcome->weakness[duty->kind] = weakness;
        duty->outcome->had_force[duty->kind] |= !weakness;
        if (verdict < change->verdict || !change->reason) {
            g_autofree char *text = sp_limit_describe(duty->kind, limit);
            change->verdict = verdict;
            change->reason = sp_measures_keep(judge->comparison->measures, text);
        }
    }
}

static void apply_tolerance(const Judge *judge)
{
    for (guint i = 0; i < judge->changes->len; i++) {
        SpChange *change = sp_change_at(judge->changes, i);
        if (change->verdict != SP_VERDICT_MISSING)
            change->verdict =
                sp_verdict_of_change(change, &judge->judging->tolerance, judge->comparison->alpha);
    }
}

/* A run that is lost or damaged closes a gate, even if no limit is about it. */
static void account_for_damage(const Judge *judge, const SpPair *pair)
{
    for (guint i = 0; i < judge->changes->len; i++) {
        if (sp_change_at(judge->changes, i)->verdict == SP_VERDICT_MISSING)
            return;
    }
    SpChange change = {.name = SP_WHOLE_RUN, .unit = "", .size = -1, .verdict = SP_VERDICT_MISSING};
    change.reason = sp_pair_damage(judge->comparison, pair);
    if (!change.reason)
        return;
    change.column = sp_measures_add(judge->comparison->measures,
                                    (SpMeasure){.subject = SP_WHOLE_RUN, .item = SP_NO_ITEM});
    change.difference = change.margin = change.p = change.p_adjusted = NAN;
    g_array_append_val(judge->changes, change);
}

static void demote_copies(const Judge *judge)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_sized_new(judge->changes->len);
    for (guint i = 0; i < judge->changes->len; i++)
        g_ptr_array_add(changes, sp_change_at(judge->changes, i));
    sp_importance_demote_copies(judge->importance, changes);
}

static void demote_copies_among_trends(const Judge *judge)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (guint i = 0; i < judge->comparison->trends->len; i++) {
        SpTrend *trend = judge->comparison->trends->pdata[i];
        if (trend && trend->leading_pair)
            g_ptr_array_add(changes, &trend->leading);
    }
    sp_importance_demote_copies(judge->importance, changes);
}

static void keep_changes(const Judge *judge, SpPair *pair)
{
    const SpChange *first = NULL;
    for (guint i = 0; i < judge->changes->len; i++) {
        const SpChange *change = sp_change_at(judge->changes, i);
        sp_comparison_tally(judge->comparison, pair, change);
        first = !first || sp_change_rank(change, first) < 0 ? change : first;
    }
    if (judge->judging->keeps_first_only) {
        g_array_append_vals(pair->changes, first, first != NULL);
    } else {
        if (judge->judging->by_importance)
            demote_copies(judge);
        g_array_append_vals(pair->changes, judge->changes->data, judge->changes->len);
        g_array_sort(pair->changes, sp_change_rank); /* which is stable */
    }
}

static bool judge_pair(Judge *judge, SpPair *pair, GError **error)
{
    g_array_set_size(judge->changes, 0);
    g_array_set_size(judge->duties, 0);
    for (SpSource source = 0; source < SP_SOURCES; source++) {
        if (!compare_source(judge, pair, source, error))
            return false;
    }
    if (pair->results->has_samples)
        adjust_p_values(judge->changes);
    if (judge->comparison->is_gate) {
        apply_limits(judge);
        account_for_damage(judge, pair);
    } else {
        apply_tolerance(judge);
    }
    if (judge->judging->by_importance)
        pair->time_change = sp_importance_weigh(judge->importance, judge->changes);
    keep_changes(judge, pair);
    return true;
}

static bool verify_outcome(const Judge *judge, const Outcome *outcome, const SpCheck **unmatched,
                           GError **error)
{
    const SpCheck *check = outcome->check;
    if (check->pattern && outcome->had_a_chance && !outcome->matched && !check->is_known) {
        *unmatched = check;
        return sp_check_fail_unmatched(check, judge->comparison->measures, error);
    }
    for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++) {
        if (outcome->weakness[kind] && !outcome->had_force[kind])
            return sp_check_fail(check, error, "%s", outcome->weakness[kind]);
    }
    return true;
}

bool sp_judge_pairs(SpComparison *comparison, const SpJudging *judging, SpNotes *notes,
                    const SpCheck **unmatched, GError **error)
{
    guint n_checks = judging->checks->len;
    g_autofree Outcome *outcomes = g_new0(Outcome, n_checks + 1);
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(SpChange));
    g_autoptr(GArray) places = g_array_new(false, true, sizeof(guint));
    g_autoptr(GArray) duties = g_array_new(false, false, sizeof(Duty));
    g_autoptr(SpImportance) importance = sp_importance_new(comparison->measures);
    Judge judge = {
        comparison,         judging,          notes,           outcomes, .importance = importance,
        .changes = changes, .places = places, .duties = duties};
    for (guint i = 0; i < n_checks; i++)
        outcomes[i] = (Outcome){.check = judging->checks->pdata[i], .covers = g_byte_array_new()};

    bool done = true;
    for (guint i = 0; done && i < comparison->pairs->len; i++)
        done = judge_pair(&judge, sp_comparison_pair(comparison, i), error);
    if (judging->by_importance)
        demote_copies_among_trends(&judge);
    for (guint i = 0; i < n_checks; i++) {
        done = done && verify_outcome(&judge, &outcomes[i], unmatched, error);
        g_byte_array_unref(outcomes[i].covers);
    }
    return done;
}

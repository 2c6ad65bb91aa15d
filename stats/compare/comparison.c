#include "stats/compare/comparison.h"

#include "stats/compare/time_account.h"

#include <math.h>

static void free_pair(void *data)
{
    SpPair *pair = data;
    if (pair->causes) {
        g_array_unref(pair->causes->functions);
        g_array_unref(pair->causes->categories);
        g_array_unref(pair->causes->by_category);
        g_array_unref(pair->causes->settings);
        sp_time_account_free(pair->causes->time);
        g_free(pair->causes);
    }
    g_ptr_array_unref(pair->runs[SP_BASE]);
    g_ptr_array_unref(pair->runs[SP_NEW]);
    g_array_unref(pair->changes);
    g_free(pair);
}

SpComparison *sp_comparison_new(SpResults *base, SpResults *new)
{
    SpComparison *comparison = g_new(SpComparison, 1);
    *comparison = (SpComparison){
        .sides = {base ? sp_results_ref(base) : NULL, sp_results_ref(new)},
        .measures = new->measures,
        .pairs = g_ptr_array_new_with_free_func(free_pair),
        .trends = g_ptr_array_new_with_free_func(g_free),
        .has_base = base != NULL,
    };
    return comparison;
}

void sp_comparison_free(SpComparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->pairs);
    sp_time_reader_free(comparison->time_reader);
    g_ptr_array_unref(comparison->trends);
    sp_results_unref(comparison->sides[SP_BASE]);
    sp_results_unref(comparison->sides[SP_NEW]);
    g_free(comparison);
}

void sp_comparison_add_pair(SpComparison *comparison, SpRow *base, SpRow *new)
{
    SpPair *pair = g_new(SpPair, 1);
    *pair = (SpPair){
        .name = sp_measures_keep(comparison->measures, (new ? new : base)->name),
        .rows = {base, new},
        .runs = {g_ptr_array_new(), g_ptr_array_new()},
        .results = comparison->sides[new ? SP_NEW : SP_BASE],
        .changes = g_array_new(false, false, sizeof(SpChange)),
    };
    for (SpSide side = 0; side < SP_SIDES; side++) {
        if (pair->rows[side])
            sp_row_list_runs(pair->rows[side], pair->runs[side]);
    }
    g_ptr_array_add(comparison->pairs, pair);
}

void sp_comparison_tally(SpComparison *comparison, const SpPair *pair, const SpChange *change)
{
    GPtrArray *trends = comparison->trends;
    if (change->column >= trends->len)
        g_ptr_array_set_size(trends, (gint)change->column + 1);
    if (!trends->pdata[change->column])
        trends->pdata[change->column] = g_new0(SpTrend, 1);
    SpTrend *trend = trends->pdata[change->column];
    comparison->counts[change->verdict]++;
    trend->counts[change->verdict]++;

    bool is_missing = change->verdict == SP_VERDICT_MISSING;
    const SpPair **first_pair = is_missing ? &trend->missing_pair : &trend->leading_pair;
    SpChange *first = is_missing ? &trend->missing : &trend->leading;
    if (!*first_pair || sp_change_rank(change, first) < 0) {
        *first_pair = pair;
        *first = *change;
    }
    double base = sp_value_to_double(change->mean[SP_BASE]);
    double new = sp_value_to_double(change->mean[SP_NEW]);
    if (!is_missing && base > 0 && new > 0)
        sp_geomean_add(&trend->ratios, new / base);
}

size_t sp_comparison_count(const SpComparison *comparison)
{
    size_t count = 0;
    for (SpVerdict verdict = 0; verdict < SP_VERDICTS; verdict++)
        count += comparison->counts[verdict];
    return count;
}

bool sp_comparison_passes(const SpComparison *comparison, bool allow_inconclusive)
{
    const size_t *counts = comparison->counts;
    if (counts[SP_VERDICT_FAIL] || counts[SP_VERDICT_MISSING])
        return false;
    return counts[SP_VERDICT_INCONCLUSIVE] ? allow_inconclusive : counts[SP_VERDICT_PASS] > 0;
}

const char *sp_pair_value(const SpPair *pair, const char *axis)
{
    const SpJobSet *jobs = pair->results->jobs;
    for (guint i = 0; i < jobs->axes->len; i++) {
        if (g_str_equal(sp_job_set_axis(jobs, i)->name, axis))
            return sp_results_has_axis(pair->results, i) ? sp_row_axis(sp_pair_row(pair), i) : NULL;
    }
    return sp_job_attribute(sp_pair_row(pair)->job, axis);
}

static int rank_pairs(const void *a, const void *b)
{
    const SpPair *x = *(SpPair *const *)a;
    const SpPair *y = *(SpPair *const *)b;
    if (x->time_change != y->time_change)
        return x->time_change > y->time_change ? -1 : 1;
    return sp_change_rank(sp_change_at(x->changes, 0), sp_change_at(y->changes, 0));
}

GPtrArray *sp_changed_pairs(const SpComparison *comparison)
{
    SpVerdict mildest = comparison->is_gate ? SP_VERDICT_INCONCLUSIVE : SP_VERDICT_LOWER;
    GPtrArray *pairs = g_ptr_array_new();
    for (guint i = 0; i < comparison->pairs->len; i++) {
        SpPair *pair = sp_comparison_pair(comparison, i);
        if (pair->changes->len && sp_change_at(pair->changes, 0)->verdict <= mildest)
            g_ptr_array_add(pairs, pair);
    }
    g_ptr_array_sort(pairs, rank_pairs);
    return pairs;
}

SpValue sp_change_delta(const SpChange *change)
{
    SpValue delta = sp_value_subtract(change->mean[SP_NEW], change->mean[SP_BASE]);
    return isfinite(sp_value_to_double(delta)) ? delta : SP_ABSENT;
}

SpValue sp_change_percent(const SpChange *change, int margins)
{
    double delta = change->difference;
    if (margins)
        delta += margins * change->margin;
    double base = fabs(sp_value_to_double(change->mean[SP_BASE]));
    double percent = delta == 0 ? 0 : 100 * delta / base;
    return isfinite(percent) ? sp_value_real(percent) : SP_ABSENT;
}

static SpVerdict urgency(const SpChange *change)
{
    return change->verdict == SP_VERDICT_LOWER ? SP_VERDICT_HIGHER : change->verdict;
}

/* A stat that rose from 0 has no percentage, and comes after those that do. */
void sp_change_measure_size(SpChange *change)
{
    change->difference = sp_value_to_double(sp_change_delta(change));
    double size = change->family == SP_FAMILY_STAT
                      ? sp_value_to_double(sp_change_percent(change, 0))
                      : change->difference;
    change->size = isnan(size) ? -1 : fabs(size);
}

int sp_change_rank(const void *a, const void *b)
{
    const SpChange *x = a;
    const SpChange *y = b;
    if (urgency(x) != urgency(y))
        return urgency(x) < urgency(y) ? -1 : 1;
    if (x->family != y->family)
        return x->family < y->family ? -1 : 1;
    return (x->size < y->size) - (x->size > y->size);
}

char *sp_change_label(const SpChange *change)
{
    return g_strconcat(sp_family_prefix(change->family), change->name, NULL);
}

const char *sp_verdict_name(SpVerdict verdict)
{
    static const char *const names[] = {
        [SP_VERDICT_FAIL] = "fail",       [SP_VERDICT_HIGHER] = "higher",
        [SP_VERDICT_LOWER] = "lower",     [SP_VERDICT_INCONCLUSIVE] = "inconclusive",
        [SP_VERDICT_MISSING] = "missing", [SP_VERDICT_SAME] = "same",
        [SP_VERDICT_PASS] = "pass",
    };
    return names[verdict];
}

#include "stats/compare/comparison.h"

#include <math.h>

static void free_pair(void *data)
{
    SpPair *pair = data;
    if (pair->causes) {
        g_array_unref(pair->causes->functions);
        g_array_unref(pair->causes->categories);
        g_array_unref(pair->causes->settings);
        g_free(pair->causes);
    }
    g_ptr_array_unref(pair->jobs[SP_BASE]);
    g_ptr_array_unref(pair->jobs[SP_NEW]);
    g_array_unref(pair->changes);
    g_free(pair->name);
    g_free(pair);
}

SpComparison *sp_comparison_new(const SpJobSet *jobs)
{
    SpComparison *comparison = g_new0(SpComparison, 1);
    comparison->measures = sp_measures_new();
    comparison->jobs = jobs;
    comparison->pairs = g_ptr_array_new_with_free_func(free_pair);
    return comparison;
}

void sp_comparison_free(SpComparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->pairs);
    sp_measures_free(comparison->measures);
    g_free(comparison);
}

SpPair *sp_comparison_add_pair(SpComparison *comparison, char *name, const SpJobSet *axes)
{
    SpPair *pair = g_new(SpPair, 1);
    *pair = (SpPair){
        .name = name,
        .jobs = {g_ptr_array_new(), g_ptr_array_new()},
        .axes = axes,
        .changes = g_array_new(false, false, sizeof(SpChange)),
    };
    g_ptr_array_add(comparison->pairs, pair);
    return pair;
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

const SpJob *sp_pair_job(const SpPair *pair)
{
    return pair->jobs[pair->jobs[SP_NEW]->len ? SP_NEW : SP_BASE]->pdata[0];
}

const char *sp_pair_value(const SpPair *pair, const char *axis)
{
    for (guint i = 0; i < pair->axes->axes->len; i++) {
        if (g_str_equal(sp_job_set_axis(pair->axes, i)->name, axis))
            return sp_job_value(sp_pair_job(pair), i);
    }
    return sp_job_attribute(sp_pair_job(pair), axis);
}

static int rank_pairs(const void *a, const void *b)
{
    return sp_change_rank(sp_change_at((*(SpPair *const *)a)->changes, 0),
                          sp_change_at((*(SpPair *const *)b)->changes, 0));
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
    double delta = sp_value_to_double(sp_change_delta(change));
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
static double size_of(const SpChange *change)
{
    SpValue size =
        change->kind == SP_MEASURE_STAT ? sp_change_percent(change, 0) : sp_change_delta(change);
    return sp_value_is_absent(size) ? -1 : fabs(sp_value_to_double(size));
}

int sp_change_rank(const void *a, const void *b)
{
    const SpChange *x = a;
    const SpChange *y = b;
    if (urgency(x) != urgency(y))
        return urgency(x) < urgency(y) ? -1 : 1;
    if (x->kind != y->kind)
        return x->kind < y->kind ? -1 : 1;
    double x_size = size_of(x);
    double y_size = size_of(y);
    return (x_size < y_size) - (x_size > y_size);
}

char *sp_change_label(const SpChange *change)
{
    return g_strconcat(sp_measure_prefix(change->kind), change->name, NULL);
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

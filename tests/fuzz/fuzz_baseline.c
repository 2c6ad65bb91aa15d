/* A saved baseline, compared with itself in every measure. */
#include "stats/compare/causes.h"
#include "stats/compare/judge.h"
#include "stats/compare/pairing.h"
#include "stats/measure/cost_steps.h"
#include "stats/measure/shaping.h"
#include "stats/study/baseline.h"
#include "tests/fuzz/fuzz.h"

static void compare_with_itself(SpResults *results)
{
    g_autoptr(SpComparison) comparison = sp_comparison_new(results, results);
    comparison->alpha = SP_DEFAULT_ALPHA;
    sp_pair_by_name(comparison, true);

    g_autoptr(GPtrArray) checks = sp_checks_new();
    for (SpFamily family = 0; family < SP_NAMED_FAMILIES; family++)
        sp_checks_add(checks, family, NULL);
    SpJudging judging = {.checks = checks, .tolerance.amount = sp_value_integer(0)};
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpRules) rules = sp_rules_load("libc", ".", NULL);
    const SpCheck *unmatched;
    sp_judge_pairs(comparison, &judging, &notes, &unmatched, NULL);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        SpPair *pair = sp_comparison_pair(comparison, i);
        if (pair->changes->len)
            pair->causes = sp_find_causes(comparison, pair, pair->changes, rules, true);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SpInput) input = sp_input_open(sp_fuzz_file(data, size), NULL);
    g_autoptr(SpMeasures) measures = sp_measures_new();
    g_autoptr(SpBaseline) baseline = input ? sp_baseline_read(input, measures, &error) : NULL;
    if (!baseline)
        return 0;
    g_autoptr(SpStatsRequest) request =
        sp_stats_request_for(baseline->jobs, (char *[]){SP_EVERY_STAT, NULL}, NULL, NULL);
    g_autoptr(SpResults) runs = sp_results_new(baseline->jobs, measures);
    runs->needs[SP_FROM_STATS] = true;
    if (!sp_baseline_add_rows(baseline, runs, request, &error))
        return 0;
    sp_match_costs(&runs, 1, true);

    /* The last axis is one of repeats. */
    SpShaping shaping = {.repeats = SP_AXIS_BIT(baseline->jobs->axes->len) >> 1,
                         .with_shares = true};
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpResults) shaped = sp_shape(runs, &shaping, &notes, NULL);
    compare_with_itself(shaped);
    return 0;
}

/* A saved baseline, compared with itself in every measure. */
#include "stats/compare/causes.h"
#include "stats/compare/compare.h"
#include "stats/compare/pairing.h"
#include "stats/sweep/baseline.h"
#include "tests/fuzz/fuzz.h"

static void compare_with_itself(SpComparison *comparison, SpJobSet *jobs)
{
    if (jobs->axes->len)
        sp_job_set_axis(jobs, jobs->axes->len - 1)->repeat = true;
    comparison->jobs = jobs;
    comparison->alpha = SP_DEFAULT_ALPHA;
    sp_pair_by_name(comparison, jobs);

    g_autoptr(GPtrArray) checks = sp_checks_new();
    for (SpMeasureKind kind = 0; kind < SP_MEASURE_KINDS; kind++)
        sp_checks_add(checks, kind, NULL);
    SpCompareOptions options = {.checks = checks, .tolerance.amount = sp_value_integer(0)};
    g_auto(SpNotes) notes = {0};
    const SpCheck *unmatched;
    sp_compare_pairs(comparison, &options, &notes, &unmatched, NULL);
    for (guint i = 0; i < comparison->pairs->len; i++)
        sp_find_causes(comparison, sp_comparison_pair(comparison, i), true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SpInput) input = sp_input_open(sp_fuzz_file(data, size), NULL);
    g_autoptr(SpComparison) comparison = sp_comparison_new(NULL);
    g_autoptr(SpBaseline) baseline =
        input ? sp_baseline_read(input, comparison->measures, &error) : NULL;
    if (baseline)
        compare_with_itself(comparison, baseline->jobs);
    return 0;
}

#include "stats/view/table/findings.h"

#include <math.h>

static int rank_findings(const void *a, const void *b)
{
    return sp_change_rank(((const SpFinding *)a)->change, ((const SpFinding *)b)->change);
}

static GArray *keep_first(GArray *findings, size_t most)
{
    g_array_sort(findings, rank_findings);
    if (most && findings->len > most)
        g_array_set_size(findings, (guint)most);
    return findings;
}

GArray *sp_rank_findings(const SpComparison *comparison, unsigned verdicts, size_t most)
{
    GArray *findings = g_array_new(false, false, sizeof(SpFinding));
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(comparison, i);
        size_t taken = 0; /* a pair's changes are ranked already */
        for (guint j = 0; j < pair->changes->len && (!most || taken < most); j++) {
            SpFinding finding = {pair, sp_change_at(pair->changes, j)};
            if (verdicts >> finding.change->verdict & 1) {
                g_array_append_val(findings, finding);
                taken++;
            }
        }
    }
    return keep_first(findings, most);
}

/* Names are interned, so their addresses tell them apart. */
static uint64_t measure_key(const SpChange *change)
{
    return ((uint64_t)(uintptr_t)change->name * SP_MEASURE_KINDS + change->kind) * 2 +
           change->share;
}

bool sp_is_same_measure(const SpChange *a, const SpChange *b)
{
    return measure_key(a) == measure_key(b);
}

GArray *sp_leading_findings(const SpComparison *comparison, bool (*wanted)(const SpChange *change),
                            size_t most)
{
    GArray *findings = g_array_new(false, false, sizeof(SpFinding));
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(comparison, i);
        for (guint j = 0; j < pair->changes->len; j++) {
            SpFinding finding = {pair, sp_change_at(pair->changes, j)};
            if (!wanted(finding.change))
                continue;
            guint place = sp_int_map_add(&places, measure_key(finding.change), findings->len);
            if (place == findings->len)
                g_array_append_val(findings, finding);
            else if (rank_findings(&finding, &g_array_index(findings, SpFinding, place)) < 0)
                g_array_index(findings, SpFinding, place) = finding;
        }
    }
    return keep_first(findings, most);
}

GArray *sp_geomeans(const SpComparison *comparison, const GArray *findings)
{
    GArray *means = g_array_new(false, false, sizeof(SpGeomean));
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < findings->len; i++) {
        const SpChange *change = g_array_index(findings, SpFinding, i).change;
        if (sp_int_map_add(&places, measure_key(change), means->len) == means->len)
            g_array_append_vals(means, &(SpGeomean){.measure = change}, 1);
    }

    g_autofree double *log_sums = g_new0(double, means->len + 1);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const GArray *changes = sp_comparison_pair(comparison, i)->changes;
        for (guint j = 0; j < changes->len; j++) {
            const SpChange *change = sp_change_at(changes, j);
            uint32_t place = sp_int_map_find(&places, measure_key(change));
            if (place == SP_NO_INDEX)
                continue;
            SpGeomean *mean = &g_array_index(means, SpGeomean, place);
            mean->counts[change->verdict]++;
            double base = sp_value_to_double(change->mean[SP_BASE]);
            double new = sp_value_to_double(change->mean[SP_NEW]);
            if (change->verdict != SP_VERDICT_MISSING && base > 0 && new > 0) {
                log_sums[place] += log(new / base);
                mean->n_pairs++;
            }
        }
    }
    for (guint i = 0; i < means->len; i++) {
        SpGeomean *mean = &g_array_index(means, SpGeomean, i);
        mean->percent = 100 * expm1(log_sums[i] / mean->n_pairs);
    }
    return means;
}

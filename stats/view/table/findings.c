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

GArray *sp_leading_findings(const SpComparison *comparison, bool (*wanted)(const SpChange *change),
                            size_t most)
{
    GArray *findings = g_array_new(false, false, sizeof(SpFinding));
    for (guint column = 0; column < comparison->trends->len; column++) {
        const SpTrend *trend = comparison->trends->pdata[column];
        if (!trend)
            continue;
        SpFinding leading = {trend->leading_pair, &trend->leading};
        SpFinding missing = {trend->missing_pair, &trend->missing};
        bool takes_leading = leading.pair && wanted(leading.change);
        if (missing.pair && wanted(missing.change) &&
            (!takes_leading || rank_findings(&missing, &leading) < 0))
            g_array_append_val(findings, missing);
        else if (takes_leading)
            g_array_append_val(findings, leading);
    }
    return keep_first(findings, most);
}

GArray *sp_distinct_measures(const GArray *findings)
{
    GArray *firsts = g_array_new(false, false, sizeof(SpFinding));
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < findings->len; i++) {
        SpFinding finding = g_array_index(findings, SpFinding, i);
        if (sp_int_map_add(&places, finding.change->column, firsts->len) == firsts->len)
            g_array_append_val(firsts, finding);
    }
    return firsts;
}

#include "stats/compare/pairing.h"

static void add_unpaired_bases(SpComparison *comparison, const SpBaselineRule *rule)
{
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparison->pairs->len; i++)
        g_hash_table_add(paired, sp_comparison_pair(comparison, i)->rows[SP_BASE]);
    const SpResults *base = comparison->sides[SP_BASE];
    for (guint i = 0; base && i < base->rows->len; i++) {
        SpRow *row = sp_results_row(base, i);
        if (g_hash_table_contains(paired, row))
            continue;
        if (!rule || (sp_row_is_baseline(row, rule) && !sp_partners_were_left_out(base, rule, row)))
            sp_comparison_add_pair(comparison, row, NULL);
    }
}

/* The name as it is printed, which is how a saved baseline has it. Repeats that a config axis keeps
 * apart share a name, so a row that comes again gets a mark. The address stands for the text. */
static const char *unique_name(SpMeasures *texts, GHashTable *taken, const SpRow *row)
{
    const char *name = sp_measures_keep(texts, row->name);
    while (g_hash_table_contains(taken, name))
        name = sp_measures_printf(texts, "%s\n", name);
    return name;
}

void sp_pair_by_name(SpComparison *comparison, bool lone_rows_pair)
{
    const SpResults *base = comparison->sides[SP_BASE];
    const SpResults *new = comparison->sides[SP_NEW];
    SpMeasures *texts = comparison->measures;
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    for (guint i = 0; base && i < base->rows->len; i++)
        g_hash_table_insert(bases, (char *)unique_name(texts, bases, sp_results_row(base, i)),
                            sp_results_row(base, i));

    g_autoptr(GHashTable) news = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < new->rows->len; i++) {
        SpRow *row = sp_results_row(new, i);
        const char *name = unique_name(texts, news, row);
        g_hash_table_add(news, (char *)name);
        SpRow *partner = g_hash_table_lookup(bases, name);
        if (base && lone_rows_pair && base->rows->len == 1 && new->rows->len == 1)
            partner = sp_results_row(base, 0);
        /* A run at the top of its directory is named after that, so differently on each side. */
        if (!partner && base && base->jobs->name && g_strcmp0(row->name, new->jobs->name) == 0)
            partner = g_hash_table_lookup(bases, sp_measures_keep(texts, base->jobs->name));
        sp_comparison_add_pair(comparison, partner, row);
    }
    add_unpaired_bases(comparison, NULL);
}

bool sp_pair_with_baselines(SpComparison *comparison, const SpBaselineRule *rule, GError **error)
{
    const SpResults *results = comparison->sides[SP_NEW];
    g_autoptr(GPtrArray) baselines = sp_find_baselines(results, rule, error);
    if (!baselines)
        return false;
    for (guint i = 0; i < results->rows->len; i++) {
        if (!sp_row_is_baseline(sp_results_row(results, i), rule))
            sp_comparison_add_pair(comparison, baselines->pdata[i], sp_results_row(results, i));
    }
    if (comparison->pairs->len == 0)
        return sp_fail(error, "--baseline: every job has %s, so there is nothing to compare",
                       rule->text);
    add_unpaired_bases(comparison, rule);
    return true;
}

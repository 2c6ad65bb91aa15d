#include "stats/sweep/dump_region.h"

#include <math.h>

#include "stats/measure/dump_arithmetic.h"
#include "stats/measure/significance.h"

#define ALPHA 0.05

bool sp_dump_region_add(SpDumpRegion *region, SpEvaluation evaluation, SpStatCatalog *catalog,
                        GError **error)
{
    g_auto(SpNotes) unsaid = {0}; /* the sum says what matters */
    evaluation.scope.notes = &unsaid;
    evaluation.explain = false;
    g_auto(SpOperands) operands = {0};
    if (!sp_operands_find(&operands, &evaluation, error))
        return false;

    /* Only counts can be taken out of a sum again. */
    for (guint i = 0; i < operands.n_terms; i++) {
        SpStatKind kind = operands.natures[i].kind;
        if (!sp_kind_accumulates(kind) && kind != SP_KIND_CONSTANT)
            operands.values[i] = SP_ABSENT;
    }
    if (!region->samples)
        region->samples = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(region->samples, g_steal_pointer(&operands.values));
    g_free(region->natures);
    region->natures = g_steal_pointer(&operands.natures);

    g_autoptr(SpDump) earlier = region->sum;
    region->sum = sp_dump_sum(evaluation.dump, earlier, catalog);
    return true;
}

static SpValue or_zero(SpValue value)
{
    return sp_value_is_absent(value) ? sp_value_integer(0) : value;
}

static SpValue *sum_samples(const SpDumpRegion *region, guint n_terms)
{
    SpValue *sums = g_new0(SpValue, n_terms);
    for (guint i = 0; i < region->samples->len; i++) {
        const SpValue *sample = region->samples->pdata[i];
        for (guint term = 0; term < n_terms; term++) {
            if (region->natures[term].kind == SP_KIND_CONSTANT)
                sums[term] = sample[term];
            else if (!sp_value_is_absent(sample[term]))
                sums[term] = sp_value_add(or_zero(sums[term]), sample[term]);
        }
    }
    return sums;
}

/* By the jackknife: each formula is computed again with one dump left out. For the CPI of samples
 * of equal length, this is the usual interval of their mean. */
void sp_dump_region_add_margins(const SpDumpRegion *region, const SpStatQuery *query,
                                SpStatRow *row)
{
    guint n_terms = query->terms->len;
    guint n_items = query->items->len;
    guint count = region->samples->len;
    g_autofree SpValue *sums = sum_samples(region, n_terms);
    g_autofree SpValue *others = g_new(SpValue, n_terms);
    g_autofree SpValue *results = g_new(SpValue, (size_t)n_items * count);
    for (guint i = 0; i < count; i++) {
        const SpValue *sample = region->samples->pdata[i];
        for (guint term = 0; term < n_terms; term++) {
            bool stays = region->natures[term].kind == SP_KIND_CONSTANT;
            others[term] =
                stays ? sums[term] : sp_value_subtract(sums[term], or_zero(sample[term]));
        }
        sp_formulas_compute(query->terms, others);
        for (guint item = 0; item < n_items; item++)
            results[(size_t)item * count + i] = others[sp_stat_query_item(query, item)->term];
    }

    row->margins = g_new0(SpValue, row->n_cells + 1);
    for (size_t i = 0; i < row->n_cells && count > 1; i++) {
        const SpStatCell *cell = &row->cells[i];
        if (cell->kind != SP_KIND_RATIO || cell->stat || sp_value_is_absent(cell->value))
            continue;
        SpValue spread = sp_standard_deviation(&results[(size_t)cell->item * count], count);
        double error = (count - 1) * sp_value_to_double(spread) / sqrt(count);
        if (isfinite(error))
            row->margins[i] = sp_value_real(sp_t_critical(ALPHA, count - 1) * error);
    }
}

void sp_dump_region_clear(SpDumpRegion *region)
{
    sp_dump_free(region->sum);
    g_clear_pointer(&region->samples, g_ptr_array_unref);
    g_free(region->natures);
}

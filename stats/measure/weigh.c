#include "stats/measure/weigh.h"

#include <math.h>

/* How far rounding may move a sum of weights: for six digits, and for the fewest. */
#define LEAST_ROUNDING 1e-4
#define MOST_ROUNDING 0.0101
#define MOST_DECIMALS 6

typedef struct {
    const SpStatQuery *query;
    const SpJobWeights *weights;
} Weighing;

static double given_weight(const SpJobWeights *weights, const SpRow *row)
{
    return *(const double *)g_hash_table_lookup(weights->by_job, row->job->name);
}

/* What part of its point a run is. */
static double part_of(const SpJobWeights *weights, const SpRow *row)
{
    if (!weights->copies)
        return 1;
    return 1.0 / GPOINTER_TO_UINT(g_hash_table_lookup(weights->copies, row->job));
}

static double weight_of(const SpJobWeights *weights, const SpRow *row)
{
    return given_weight(weights, row) * part_of(weights, row);
}

GHashTable *sp_count_copies(const SpResults *results, const SpJobWeights *weights, SpAxes repeats)
{
    SpAxes others = sp_results_name_axes(results) & ~repeats;
    g_autoptr(GPtrArray) points =
        sp_partition(results->rows, others | SP_AXIS_BIT(SP_AXIS_UNNAMED));
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < points->len; i++) {
        const GPtrArray *rows = points->pdata[i];
        guint count = sp_count_parts(rows, SP_AXIS_BIT(SP_AXIS_JOB));
        for (guint j = 0; j < rows->len; j++) {
            const SpRow *row = rows->pdata[j];
            if (given_weight(weights, row) != given_weight(weights, rows->pdata[0]))
                return NULL;
            g_hash_table_insert(copies, (SpJob *)row->job, GUINT_TO_POINTER(count));
        }
    }
    return g_steal_pointer(&copies);
}

/* Half a unit in the last place that was written. Weights of one decimal are taken as exact. */
static double rounding_of(double weight)
{
    int decimals = 0;
    for (; decimals < MOST_DECIMALS && fabs(weight - round(weight)) > 1e-9; weight *= 10)
        decimals++;
    return decimals < 2 ? 0 : 0.5 * pow(10, -decimals);
}

typedef struct {
    double sum;
    double rounding;
    double n_points;
} Total;

/* A job counts once, however many rows it has. */
static Total total_weight(const SpJobWeights *weights, const GPtrArray *rows)
{
    const SpRow *const *all = (const SpRow *const *)rows->pdata;
    Total total = {0};
    for (guint i = 0; i < rows->len; i++) {
        if (i > 0 && all[i]->job == all[i - 1]->job)
            continue;
        total.sum += weight_of(weights, all[i]);
        total.rounding += rounding_of(given_weight(weights, all[i])) * part_of(weights, all[i]);
        total.n_points += part_of(weights, all[i]);
    }
    total.rounding = CLAMP(total.rounding, LEAST_ROUNDING, MOST_ROUNDING);
    return total;
}

SpWeightFit sp_fit_weights(const SpResults *results, const SpJobWeights *weights, SpAxes axes)
{
    g_autoptr(GPtrArray) groups = sp_partition(results->rows, axes & SP_JOB_SET_AXES);
    SpWeightFit fit = {0};
    for (guint i = 0; i < groups->len; i++) {
        Total total = total_weight(weights, groups->pdata[i]);
        fit.exceeds_whole |= total.sum > 1 + total.rounding;
        fit.falls_short |= total.sum < 1 - total.rounding;
        fit.has_several |= round(total.n_points) > 1;
    }
    return fit;
}

/* Returns whether the group has values. */
static bool check_total(const SpGroup *group, Total total, const char *unrun)
{
    if (fabs(total.sum - 1) <= total.rounding)
        return true;
    SpRow *row = group->row;
    SpMeasures *texts = group->results->measures;
    if (total.sum > 1 && !unrun) {
        sp_notes_add(group->notes, SP_NOTE_WARNING, NULL, 0,
                     "the weights of the group '%s' sum to %g, not 1, so they are renormalised; "
                     "--group-by names the axes that tell groups apart",
                     row->name, total.sum);
        return true;
    }

    SpFault fault = {.text = sp_measures_printf(texts,
                                                "has weights that cover only %.4g%% of the whole",
                                                100 * total.sum)};
    if (unrun)
        fault.text = sp_measures_printf(texts,
                                        "has weights that sum to %g, and '%s' has a weight but no "
                                        "run; remove that weight to do without it",
                                        total.sum, unrun);
    bool has_values = total.sum > 0 && !unrun;
    sp_notes_add(group->notes, SP_NOTE_WARNING, NULL, 0, "the group '%s' is %s: it %s", row->name,
                 has_values ? "partial" : "left empty", fault.text);
    fault.status = has_values ? SP_RUN_OK : SP_RUN_MISSING;
    (has_values ? row->doubts : row->faults)[group->source] = fault;
    return has_values;
}

/* The value of each term of the query. The caller frees the array. */
static SpValue *weigh_formulas(const GArray *terms, const GPtrArray *members, const double *shares)
{
    g_autofree const SpValue **operands = g_new(const SpValue *, members->len);
    for (guint i = 0; i < members->len; i++)
        operands[i] = ((const SpRow *)members->pdata[i])->operands;
    SpValue *values = g_new0(SpValue, terms->len);
    sp_formulas_weigh(terms, operands, shares, members->len, values);
    return values;
}

static void combine(const SpGroup *group, const void *data)
{
    const Weighing *weighing = data;
    const GPtrArray *members = group->members;
    Total total = total_weight(weighing->weights, members);
    if (!check_total(group, total, weighing->weights->unrun))
        return;
    g_autofree double *shares = g_new(double, members->len);
    for (guint i = 0; i < members->len; i++)
        shares[i] = weight_of(weighing->weights, members->pdata[i]) / total.sum;

    const GArray *terms = weighing->query->terms;
    bool has_formulas =
        group->source == SP_FROM_STATS && ((const SpRow *)members->pdata[0])->operands;
    g_autofree SpValue *computed = has_formulas ? weigh_formulas(terms, members, shares) : NULL;
    g_auto(SpColumnWalk) walk = sp_column_walk(group->results, (const SpRow *const *)members->pdata,
                                               members->len, group->source);
    while (sp_column_walk_next(&walk)) {
        guint term = computed ? sp_stat_query_item(weighing->query, walk.measure->item)->term : 0;
        SpValue value = sp_value_real(0);
        for (guint i = 0; i < members->len; i++)
            value.real += shares[i] * sp_value_to_double(walk.values[i]);
        bool is_computed = computed && sp_term_at(terms, term)->kind != SP_TERM_COLUMNS;
        if (is_computed)
            value = computed[term];
        sp_group_merge_samples(group, &walk, shares, &value);

        /* A point whose own ratio is 0 / 0 still has the counts. */
        bool has_value =
            (is_computed && !sp_value_is_absent(value)) || sp_group_has_values(group, &walk);
        sp_new_cells_add(group->cells, walk.column, has_value ? value : SP_ABSENT, SP_ABSENT);
    }
}

SpResults *sp_weigh(SpResults *results, const SpStatQuery *query, const SpJobWeights *weights,
                    SpAxes keep, SpNotes *notes)
{
    Weighing weighing = {query, weights};
    SpGrouping grouping = {keep & SP_JOB_SET_AXES, .needs_all = true, .combine = combine,
                           .data = &weighing, .summary = SP_WEIGHTED_MEAN};
    return sp_collapse(results, &grouping, notes);
}

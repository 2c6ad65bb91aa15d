#include "stats/measure/grid_weigh.h"

#include <math.h>

#include "stats/measure/grid_groups.h"

#define ROUNDING 1e-4 /* of weights that were printed with six digits */

typedef struct {
    const SpStatQuery *query;
    const SpJobWeights *weights;
} Weighing;

static double weight_of(const SpJobWeights *weights, const SpGridRow *row)
{
    return *(const double *)g_hash_table_lookup(weights->by_job, row->job->name);
}

/* A job counts once, however many dumps it has. */
static double total_weight(const SpJobWeights *weights, const GPtrArray *rows)
{
    const SpGridRow *const *all = (const SpGridRow *const *)rows->pdata;
    double total = 0;
    for (guint i = 0; i < rows->len; i++) {
        if (i == 0 || all[i]->job != all[i - 1]->job)
            total += weight_of(weights, all[i]);
    }
    return total;
}

bool sp_weights_fit(const SpStatGrid *grid, const SpJobWeights *weights, uint64_t axes)
{
    g_autoptr(GPtrArray) groups = sp_rows_partition(grid->rows, axes);
    bool any_fits = false;
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *rows = groups->pdata[i];
        double total = total_weight(weights, rows);
        if (total > 1 + ROUNDING)
            return false;
        any_fits |= total > weight_of(weights, rows->pdata[0]) && total >= 1 - ROUNDING;
    }
    return any_fits;
}

static bool check_total(SpGridRow *group, double total, const char *unrun, SpNotes *notes)
{
    if (fabs(total - 1) <= ROUNDING)
        return true;
    if (total > 0 && !unrun) {
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "the weights of the group '%s' sum to %g, not 1, so they are renormalised; "
                     "--group-by names the axes that tell groups apart",
                     group->name, total);
        return true;
    }
    if (unrun)
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "the weights of the group '%s' sum to %g, and '%s' has a weight but no run, "
                     "so the group is left empty; remove that weight to do without it",
                     group->name, total, unrun);
    else
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "the weights of the group '%s' are all 0, so it is left empty", group->name);
    group->status = SP_RUN_MISSING;
    group->n = 0;
    return false;
}

static void combine(const SpStatGrid *grid, SpGridRow *group, const GPtrArray *members, void *data,
                    SpNotes *notes)
{
    const Weighing *weighing = data;
    double total = total_weight(weighing->weights, members);
    if (!check_total(group, total, weighing->weights->unrun, notes))
        return;

    g_autofree double *shares = g_new(double, members->len);
    g_autofree const SpValue **operands = g_new(const SpValue *, members->len);
    g_autofree const SpValue **cells = g_new(const SpValue *, members->len);
    for (guint i = 0; i < members->len; i++) {
        const SpGridRow *member = members->pdata[i];
        shares[i] = weight_of(weighing->weights, member) / total;
        operands[i] = member->operands;
        cells[i] = member->values;
    }
    const GArray *terms = weighing->query->terms;
    g_autofree SpValue *results = g_new0(SpValue, terms->len);
    sp_formulas_weigh(terms, operands, shares, members->len, results);

    for (guint column = 0; column < grid->columns->len; column++) {
        guint term = sp_stat_query_item(weighing->query, sp_grid_column(grid, column)->item)->term;
        if (!sp_members_all_have(grid, group, members, column, notes))
            continue;
        group->values[column] = sp_term_at(terms, term)->kind == SP_TERM_COLUMNS
                                    ? sp_weighted_sum(column, cells, shares, members->len)
                                    : results[term];
    }
}

void sp_grid_weigh(SpStatGrid *grid, const SpStatQuery *query, const SpJobWeights *weights,
                   uint64_t keep, SpNotes *notes)
{
    Weighing weighing = {query, weights};
    SpGrouping grouping = {.keep = keep, .needs_all = true, .combine = combine, .data = &weighing};
    sp_grid_group(grid, &grouping, notes);
    grid->summary = "weighted mean";
}

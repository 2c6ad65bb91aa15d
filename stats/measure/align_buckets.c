#include "stats/measure/align_buckets.h"

#include <math.h>

#include "stats/measure/cell_samples.h"

typedef struct {
    const SpStatQuery *query;
    SpMeasures *measures;
    double *widths; /* for each term, and then for each column */
} Alignment;

static const SpCellSamples *samples_at(const SpRow *row, guint index)
{
    const GArray *all = row->record->samples;
    return all && index < all->len ? &g_array_index(all, SpCellSamples, index) : NULL;
}

static double *width_of(const Alignment *alignment, const SpCellSamples *samples)
{
    guint first = samples->is_operand ? 0 : alignment->query->terms->len;
    return &alignment->widths[first + samples->place];
}

static void find_widths(const Alignment *alignment, const SpResults *runs)
{
    for (guint i = 0; i < runs->rows->len; i++) {
        const SpCellSamples *samples;
        for (guint j = 0; (samples = samples_at(sp_results_row(runs, i), j)); j++) {
            double *width = width_of(alignment, samples);
            *width = fmax(*width, samples->width);
        }
    }
}

static void compute_again(const Alignment *alignment, SpValue *operands, GArray *cells)
{
    const SpStatQuery *query = alignment->query;
    sp_formulas_compute(query->terms, operands);
    for (guint i = 0; i < query->items->len; i++) {
        const SpStatItem *item = sp_stat_query_item(query, i);
        if (sp_term_at(query->terms, item->term)->kind == SP_TERM_COLUMNS)
            continue;
        guint column = sp_measures_add(alignment->measures, (SpMeasure){.subject = item->name});
        sp_new_cells_add(cells, column, operands[item->term], SP_ABSENT);
    }
}

static bool widen_row(const Alignment *alignment, SpRow *row)
{
    g_autoptr(GArray) cells = sp_new_cells();
    bool has_new_operands = false;
    const SpCellSamples *samples;
    for (guint i = 0; (samples = samples_at(row, i)); i++) {
        double width = *width_of(alignment, samples);
        if (!(samples->width < width))
            continue;
        SpValue value = sp_cell_samples_at_width(samples, width);
        if (samples->is_operand)
            row->operands[samples->place] = value;
        else
            sp_new_cells_add(cells, samples->place, value, SP_ABSENT);
        has_new_operands |= samples->is_operand;
    }
    if (has_new_operands)
        compute_again(alignment, row->operands, cells);
    if (cells->len == 0)
        return false;

    for (guint i = 0; i < cells->len; i++) {
        SpNewCell *cell = &g_array_index(cells, SpNewCell, i);
        cell->sd = sp_row_sd(row, cell->column);
    }
    sp_row_take_cells(row, cells);
    return true;
}

void sp_align_buckets(SpResults *const *tables, size_t count, const SpStatQuery *query,
                      SpNotes *notes)
{
    Alignment alignment = {.query = query};
    g_autofree double *widths = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!tables[i])
            continue;
        widths = widths ? widths : g_new0(double, query->terms->len + sp_results_width(tables[i]));
        alignment = (Alignment){query, tables[i]->measures, widths};
        find_widths(&alignment, tables[i]);
    }
    bool any_widened = false;
    for (size_t i = 0; i < count; i++) {
        for (guint row = 0; tables[i] && row < tables[i]->rows->len; row++)
            any_widened |= widen_row(&alignment, sp_results_row(tables[i], row));
    }
    if (any_widened)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "Ruby's histograms have the widest buckets of any run or dump here, so that "
                     "each number is one range");
}

#include "stats/measure/align_buckets.h"

#include <math.h>

static const SpCellSamples *samples_at(const SpRow *row, guint index)
{
    const GArray *all = row->record->samples;
    return all && index < all->len ? &g_array_index(all, SpCellSamples, index) : NULL;
}

static void find_widths(const SpResults *runs, double *widths)
{
    for (guint i = 0; i < runs->rows->len; i++) {
        const SpCellSamples *samples;
        for (guint j = 0; (samples = samples_at(sp_results_row(runs, i), j)); j++)
            widths[samples->place] = fmax(widths[samples->place], samples->width);
    }
}

static bool widen_row(SpRow *row, const double *widths)
{
    g_autoptr(GArray) cells = sp_new_cells();
    const SpCellSamples *samples;
    for (guint i = 0; (samples = samples_at(row, i)); i++) {
        if (samples->width < widths[samples->place])
            sp_new_cells_add(cells, samples->place,
                             sp_cell_samples_at_width(samples, widths[samples->place]), SP_ABSENT);
    }
    if (cells->len == 0)
        return false;
    sp_row_list_cells(row, cells); /* after the new ones, which count in their place */
    sp_row_take_cells(row, cells);
    return true;
}

void sp_align_buckets(SpResults *const *tables, size_t count, SpNotes *notes)
{
    g_autofree double *widths = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!tables[i])
            continue;
        widths = widths ? widths : g_new0(double, sp_results_width(tables[i]) + 1);
        find_widths(tables[i], widths);
    }
    bool any_widened = false;
    for (size_t i = 0; i < count; i++) {
        for (guint row = 0; tables[i] && row < tables[i]->rows->len; row++)
            any_widened |= widen_row(sp_results_row(tables[i], row), widths);
    }
    if (any_widened)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "Ruby's histograms have the widest buckets of any run or dump here, so that "
                     "each number is one range");
}

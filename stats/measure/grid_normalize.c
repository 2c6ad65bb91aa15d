#include "stats/measure/grid_normalize.h"

#include <math.h>

#include "stats/measure/formula.h"
#include "stats/measure/grid_groups.h"
#include "util/text.h"

static char *key_of(const SpGridRow *row, const SpBaselineRule *rule)
{
    g_autofree char *values = sp_row_key(row, rule->match);
    return g_strconcat(values, rule->axis == SP_AXIS_DUMP ? row->name : row->dump, NULL);
}

static bool fail_for_no_baseline(const SpStatGrid *grid, const SpBaselineRule *rule, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < grid->rows->len; i++) {
        char *value = (char *)sp_grid_row_value(sp_grid_row(grid, i), rule->axis);
        if (g_hash_table_add(seen, value))
            g_ptr_array_add(values, value);
    }
    g_ptr_array_add(values, NULL);
    g_autofree char *advice = sp_suggest(rule->value, (const char *const *)values->pdata);
    return sp_fail(error, "--normalize: no job has %s; %s", grid->baseline, advice);
}

static bool find_baselines(const SpStatGrid *grid, const SpBaselineRule *rule,
                           GHashTable *baselines, GError **error)
{
    for (guint i = 0; i < grid->rows->len; i++) {
        SpGridRow *row = sp_grid_row(grid, i);
        if (!sp_axis_value_matches(sp_grid_row_value(row, rule->axis), rule->value))
            continue;
        g_autofree char *key = key_of(row, rule);
        const SpGridRow *rival = g_hash_table_lookup(baselines, key);
        if (rival)
            return sp_fail(error,
                           "--normalize: both '%s' and '%s' could be the baseline; tell them apart "
                           "with --match or another axis, average them with --repeat, or leave "
                           "one out with --where",
                           rival->name, row->name);
        g_hash_table_insert(baselines, g_steal_pointer(&key), row);
    }
    return g_hash_table_size(baselines) || fail_for_no_baseline(grid, rule, error);
}

static void divide(const SpStatGrid *grid, SpGridRow *ratio, const SpGridRow *row,
                   const SpGridRow *baseline, SpNotes *notes)
{
    ratio->n = row->n;
    ratio->is_partial = row->is_partial || baseline->is_partial;
    for (guint column = 0; column < grid->columns->len; column++) {
        SpValue base = baseline->values[column];
        ratio->values[column] = sp_term_apply(SP_TERM_DIVIDE, row->values[column], base);
        if (!sp_value_is_absent(base))
            ratio->sds[column] = sp_term_apply(SP_TERM_DIVIDE, row->sds[column],
                                               sp_value_real(fabs(sp_value_to_double(base))));
        if (sp_value_to_double(base) == 0)
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "%s is 0 in the baseline '%s', so the ratios to it are not finite",
                         sp_grid_column(grid, column)->name, baseline->name);
    }
}

bool sp_grid_normalize(SpStatGrid *grid, const SpBaselineRule *rule, SpNotes *notes, GError **error)
{
    grid->baseline = g_strconcat(sp_grid_axis_name(grid, rule->axis), "=", rule->value, NULL);
    g_autoptr(GHashTable) baselines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!find_baselines(grid, rule, baselines, error))
        return false;

    g_autoptr(GPtrArray) rows = sp_grid_take_rows(grid);
    for (guint i = 0; i < rows->len; i++) {
        const SpGridRow *row = rows->pdata[i];
        SpGridRow *ratio = sp_grid_add_row(grid, row->name, row->job, row->dump);
        ratio->dump_label = row->dump_label;
        g_autofree char *key = key_of(row, rule);
        const SpGridRow *baseline = g_hash_table_lookup(baselines, key);
        if (row->status != SP_RUN_OK) {
            ratio->status = row->status;
        } else if (baseline && baseline->status == SP_RUN_OK) {
            divide(grid, ratio, row, baseline, notes);
        } else if (baseline) {
            ratio->status = SP_RUN_MISSING;
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "'%s' has no ratio: its baseline '%s' is %s", row->name, baseline->name,
                         sp_grid_row_status(baseline));
        } else {
            ratio->status = SP_RUN_MISSING;
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "'%s' has no ratio: no job with %s matches it; --match names the axes "
                         "that must agree",
                         row->name, grid->baseline);
        }
    }
    for (guint column = 0; column < grid->columns->len; column++)
        sp_grid_column(grid, column)->unit = "Ratio";
    return true;
}

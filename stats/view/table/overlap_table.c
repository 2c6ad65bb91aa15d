#include "stats/view/table/overlap_table.h"

#include <math.h>

typedef struct {
    guint n_functions;
    double common;
    double only[SP_SIDES];
} Overlap;

static Overlap find_overlap(const SpComparison *comparison, const GArray *changes)
{
    Overlap overlap = {0};
    for (guint i = 0; i < changes->len; i++) {
        const SpChange *change = sp_change_at(changes, i);
        if (change->family != SP_FAMILY_SYMBOL || change->verdict == SP_VERDICT_MISSING ||
            sp_measure_at(comparison->measures, change->column)->metric)
            continue;
        double base = sp_value_to_double(change->mean[SP_BASE]);
        double new = sp_value_to_double(change->mean[SP_NEW]);
        overlap.n_functions++;
        overlap.common += fmin(base, new);
        overlap.only[SP_BASE] += new == 0 ? base : 0;
        overlap.only[SP_NEW] += base == 0 ? new : 0;
    }
    return overlap;
}

static const char *metric_name(const SpRow *row)
{
    return row ? row->record->metric.name : NULL;
}

SpTable *sp_overlap_table(const SpComparison *comparison)
{
    static const SpColumn columns[] = {
        {"job", SP_COLUMN_TEXT},
        {"base", SP_COLUMN_TEXT},
        {"new", SP_COLUMN_TEXT},
        {"overlap", SP_COLUMN_PERCENT},
        {"only in base", SP_COLUMN_PERCENT},
        {"only in new", SP_COLUMN_PERCENT},
    };
    g_autoptr(SpTable) table = sp_table_new();
    table->title = g_strdup("How far the profiles agree");
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        sp_table_add_column(table, columns[i].name, columns[i].kind);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(comparison, i);
        Overlap overlap = find_overlap(comparison, pair->changes);
        if (overlap.n_functions == 0)
            continue;
        sp_table_add_text(table, pair->name);
        sp_table_add_text(table, metric_name(pair->rows[SP_BASE]));
        sp_table_add_text(table, metric_name(pair->rows[SP_NEW]));
        sp_table_add_value(table, sp_value_real(overlap.common));
        sp_table_add_value(table, sp_value_real(overlap.only[SP_BASE]));
        sp_table_add_value(table, sp_value_real(overlap.only[SP_NEW]));
    }
    return sp_table_row_count(table) ? g_steal_pointer(&table) : NULL;
}

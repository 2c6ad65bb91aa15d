#include "stats/view/table/effects_table.h"

#include <math.h>

#define LARGE 1e6          /* decimals past this are only noise */
#define UNREMARKABLE_GAP 1 /* in percentage points */

static void add_figure(SpTable *table, double figure)
{
    sp_table_add_value(table, isnan(figure) ? SP_ABSENT : sp_value_real(figure));
}

static void add_effect(SpTable *table, const char *stat, const SpEffect *effect, bool for_people)
{
    const SpAnovaTerm *figures = &effect->figures;
    bool is_known = figures->df || figures->factors[0] == SP_NO_FACTOR;
    sp_table_add_text(table, stat);
    sp_table_add_text(table, effect->name);
    sp_table_add_value(table, sp_value_integer((int64_t)figures->df));
    double sum_sq =
        for_people && figures->sum_sq > LARGE ? round(figures->sum_sq) : figures->sum_sq;
    add_figure(table, is_known ? sum_sq : NAN);
    add_figure(table, is_known ? effect->share : NAN);
    add_figure(table, figures->f);
    add_figure(table, figures->p);
}

static void add_remarks(GString *footer, const SpColumnEffects *column, guint n_rows)
{
    const char *stat = column->measure->name;
    if (column->n_rows < n_rows)
        g_string_append_printf(footer, "%s: from the %u of %u rows that have it.\n", stat,
                               column->n_rows, n_rows);
    double sum = 0;
    for (guint i = 0; i < column->effects->len; i++)
        sum += g_array_index(column->effects, SpEffect, i).share;
    if (fabs(sum - 100) > UNREMARKABLE_GAP)
        g_string_append_printf(
            footer,
            "%s: the shares add up to %.0f%%, as the sweep doesn't vary its axes independently.\n",
            stat, sum);
}

SpTable *sp_effects_table(const GArray *columns, guint n_rows, bool for_people)
{
    SpTable *table = sp_table_new();
    sp_table_add_column(table, "stat", SP_COLUMN_TEXT);
    sp_table_add_column(table, "term", SP_COLUMN_TEXT);
    sp_table_add_column(table, "df", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "sum_sq", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "share_pct", SP_COLUMN_PERCENT);
    sp_table_add_column(table, "f", SP_COLUMN_RATIO);
    sp_table_add_column(table, "p", SP_COLUMN_NUMBER);
    g_autoptr(GString) footer = g_string_new(NULL);
    for (guint i = 0; i < columns->len; i++) {
        const SpColumnEffects *column = &g_array_index(columns, SpColumnEffects, i);
        for (guint j = 0; j < column->effects->len; j++) {
            const SpEffect *effect = &g_array_index(column->effects, SpEffect, j);
            if (!for_people || effect->figures.df || effect->figures.factors[1] == SP_NO_FACTOR)
                add_effect(table, column->measure->name, effect, for_people);
        }
        add_remarks(footer, column, n_rows);
    }
    if (footer->len)
        table->footer = g_strndup(footer->str, footer->len - 1);
    return table;
}

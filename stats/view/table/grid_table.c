#include "stats/view/table/grid_table.h"

static bool has_dump_labels(const SpStatGrid *grid)
{
    for (guint i = 0; grid->has_dumps && i < grid->rows->len; i++) {
        if (sp_grid_row(grid, i)->dump_label)
            return true;
    }
    return false;
}

static void add_lead_columns(SpTable *table, const SpStatGrid *grid)
{
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    for (guint axis = 0; axis < grid->jobs->axes->len; axis++) {
        if (sp_grid_has_axis(grid, axis))
            sp_table_add_column(table, sp_grid_axis_name(grid, axis), SP_COLUMN_AXIS);
    }
    sp_table_add_column(table, "status", SP_COLUMN_TEXT);
    if (grid->has_dumps)
        sp_table_add_column(table, "dump", SP_COLUMN_NUMBER);
    if (grid->is_grouped)
        sp_table_add_column(table, "n", SP_COLUMN_NUMBER);
}

static void add_lead_cells(SpTable *table, const SpStatGrid *grid, const SpGridRow *row)
{
    sp_table_add_text(table, row->name);
    for (guint axis = 0; axis < grid->jobs->axes->len; axis++) {
        const char *value = sp_grid_row_value(row, axis);
        if (sp_grid_has_axis(grid, axis))
            sp_table_add_text(table, *value ? value : NULL);
    }
    sp_table_add_text(table, sp_grid_row_status(row));
    if (row->status != SP_RUN_OK || row->is_partial)
        sp_table_set_tone(table, row->is_partial ? SP_TONE_WARN : SP_TONE_BAD);

    int64_t dump;
    bool has_dump = sp_parse_i64(sp_span_of(row->dump), &dump);
    if (grid->has_dumps)
        sp_table_add_value(table, has_dump ? sp_value_integer(dump) : SP_ABSENT);
    if (grid->is_grouped)
        sp_table_add_value(table, sp_value_integer(row->n));
}

SpTable *sp_grid_table(const SpStatGrid *grid, bool with_sds, guint *first_stat)
{
    SpTable *table = sp_table_new();
    add_lead_columns(table, grid);
    bool with_labels = has_dump_labels(grid);
    if (with_labels)
        sp_table_add_column(table, "dump_label", SP_COLUMN_TEXT);
    if (first_stat)
        *first_stat = table->columns->len;
    for (guint column = 0; column < grid->columns->len; column++) {
        const char *name = sp_grid_column(grid, column)->name;
        g_autofree char *sd = g_strconcat(name, "_sd", NULL);
        sp_table_add_column(table, name, SP_COLUMN_NUMBER);
        if (with_sds)
            sp_table_add_column(table, sd, SP_COLUMN_NUMBER);
    }

    for (guint i = 0; i < grid->rows->len; i++) {
        const SpGridRow *row = sp_grid_row(grid, i);
        add_lead_cells(table, grid, row);
        if (with_labels)
            sp_table_add_text(table, row->dump_label);
        for (guint column = 0; column < grid->columns->len; column++) {
            sp_table_add_value(table, row->values[column]);
            if (with_sds)
                sp_table_add_value(table, row->sds[column]);
        }
    }
    return table;
}

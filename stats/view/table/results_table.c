#include "stats/view/table/results_table.h"

void sp_table_add_name_columns(SpTable *table, const SpResults *results)
{
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    for (guint axis = 0; axis < results->jobs->axes->len; axis++) {
        if (sp_results_has_axis(results, axis))
            sp_table_add_column(table, sp_axis_name(results->jobs, axis), SP_COLUMN_AXIS);
    }
}

void sp_table_add_axis_value(SpTable *table, const SpResults *results, const SpRow *row, guint axis)
{
    if (!sp_results_has_axis(results, axis))
        return;
    const char *text = sp_row_axis(row, axis);
    int64_t number;
    if ((axis == SP_AXIS_DUMP || axis == SP_AXIS_TICK) && sp_parse_i64(sp_span_of(text), &number))
        sp_table_add_value(table, sp_value_integer(number));
    else
        sp_table_add_text(table, *text ? text : NULL);
}

void sp_table_add_row_name(SpTable *table, const SpResults *results, const SpRow *row)
{
    sp_table_add_text(table, row->name);
    for (guint axis = 0; axis < results->jobs->axes->len; axis++)
        sp_table_add_axis_value(table, results, row, axis);
}

void sp_table_add_status(SpTable *table, const SpRow *row)
{
    sp_table_add_text(table, sp_row_status(row));
    if (row->status != SP_RUN_OK || row->is_partial)
        sp_table_set_tone(table, row->is_partial ? SP_TONE_WARN : SP_TONE_BAD);
}

bool sp_results_show_sds(const SpResults *results, bool for_people)
{
    for (guint i = 0; i < results->rows->len; i++) {
        if (sp_results_row(results, i)->sds)
            return true;
    }
    return (results->is_grouped || results->has_margins) && !for_people;
}

static bool has_dump_labels(const SpResults *results)
{
    for (guint i = 0; i < results->rows->len; i++) {
        if (sp_results_row(results, i)->dump_label)
            return true;
    }
    return false;
}

static void add_row(SpTable *table, const SpResults *results, const SpRow *row, bool with_labels,
                    bool with_sds)
{
    sp_table_add_row_name(table, results, row);
    sp_table_add_status(table, row);
    for (guint axis = SP_AXIS_DUMP; axis < SP_AXES; axis++)
        sp_table_add_axis_value(table, results, row, axis);
    if (results->is_grouped)
        sp_table_add_value(table, sp_value_integer(row->n));
    if (with_labels)
        sp_table_add_text(table, row->dump_label);
    for (guint column = 0; column < sp_results_width(results); column++) {
        sp_table_add_value(table, sp_row_value(row, column));
        if (with_sds)
            sp_table_add_value(table, sp_row_sd(row, column));
    }
    if (results->has_front)
        sp_table_add_value(table, sp_value_integer(row->is_on_front));
}

SpTable *sp_results_table(const SpResults *results, bool with_sds, guint *first_measure)
{
    SpTable *table = sp_table_new();
    sp_table_add_name_columns(table, results);
    sp_table_add_column(table, "status", SP_COLUMN_TEXT);
    for (guint axis = SP_AXIS_DUMP; axis < SP_AXES; axis++) {
        if (sp_results_has_axis(results, axis))
            sp_table_add_column(table, sp_axis_name(results->jobs, axis),
                                axis == SP_AXIS_CPU ? SP_COLUMN_TEXT : SP_COLUMN_NUMBER);
    }
    if (results->is_grouped)
        sp_table_add_column(table, "n", SP_COLUMN_NUMBER);
    bool with_labels = has_dump_labels(results);
    if (with_labels)
        sp_table_add_column(table, "dump_label", SP_COLUMN_TEXT);
    if (first_measure)
        *first_measure = table->columns->len;
    for (guint column = 0; column < sp_results_width(results); column++) {
        const SpMeasure *measure = sp_results_measure(results, column);
        SpColumnKind kind = measure->is_share ? SP_COLUMN_PERCENT : SP_COLUMN_NUMBER;
        g_autofree char *sd =
            g_strconcat(measure->name, results->has_margins ? "_ci95" : "_sd", NULL);
        sp_table_add_column(table, measure->name, kind);
        if (with_sds)
            sp_table_add_column(table, sd, kind);
    }
    if (results->has_front)
        sp_table_add_column(table, "pareto", SP_COLUMN_NUMBER);
    for (guint i = 0; i < results->rows->len; i++)
        add_row(table, results, sp_results_row(results, i), with_labels, with_sds);
    return table;
}

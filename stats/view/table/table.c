#include "stats/view/table/table.h"

SpTable *sp_table_new(void)
{
    SpTable *table = g_new0(SpTable, 1);
    table->columns = g_array_new(false, false, sizeof(SpColumn));
    table->cells = g_array_new(false, false, sizeof(SpCell));
    return table;
}

void sp_table_free(SpTable *table)
{
    if (!table)
        return;
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    sp_strings_clear(&table->strings);
    g_free(table->title);
    g_free(table->footer);
    g_free(table);
}

static void mark_as_axis(SpTable *table, SpColumn *column)
{
    g_autofree char *name = g_strconcat("axis.", column->name, NULL);
    column->name = sp_strings_keep(&table->strings, sp_span_of(name));
}

void sp_table_add_column(SpTable *table, const char *name, SpColumnKind kind)
{
    bool is_new = sp_strings_find(&table->strings, sp_span_of(name)) == SP_NO_INDEX;
    SpColumn column = {sp_strings_keep(&table->strings, sp_span_of(name)), kind};
    for (guint i = 0; !is_new && i < table->columns->len; i++) {
        SpColumn *earlier = &g_array_index(table->columns, SpColumn, i);
        if (earlier->name != column.name)
            continue;
        if (kind == SP_COLUMN_AXIS)
            mark_as_axis(table, &column);
        else if (earlier->kind == SP_COLUMN_AXIS)
            mark_as_axis(table, earlier);
    }
    g_array_append_val(table->columns, column);
}

void sp_table_add_job_columns(SpTable *table, const SpJobSet *jobs)
{
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    for (guint axis = 0; axis < jobs->axes->len; axis++)
        sp_table_add_column(table, sp_job_set_axis(jobs, axis)->name, SP_COLUMN_AXIS);
}

void sp_table_add_text(SpTable *table, const char *text)
{
    SpCell cell = {.text = text ? sp_strings_keep(&table->strings, sp_span_of(text)) : NULL};
    g_array_append_val(table->cells, cell);
}

void sp_table_add_printf(SpTable *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sp_table_add_text(table, text);
}

void sp_table_add_value(SpTable *table, SpValue value)
{
    SpCell cell = {.value = value};
    g_array_append_val(table->cells, cell);
}

void sp_table_add_job(SpTable *table, const SpJob *job)
{
    sp_table_add_text(table, job->name);
    for (guint axis = 0; axis < job->n_values; axis++) {
        const char *value = sp_job_value(job, axis);
        sp_table_add_text(table, *value ? value : NULL);
    }
}

void sp_table_set_tone(SpTable *table, SpTone tone)
{
    g_array_index(table->cells, SpCell, table->cells->len - 1).tone = tone;
}

size_t sp_table_row_count(const SpTable *table)
{
    return table->columns->len ? table->cells->len / table->columns->len : 0;
}

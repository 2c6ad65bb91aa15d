#include "stats/view/profile/profile_printer.h"

#include <stdlib.h>

#include "stats/view/profile/profile_views.h"
#include "stats/view/table/profile_text.h"
#include "util/output.h"

typedef enum {
    LAYOUT_ONE_TABLE,
    LAYOUT_TABLE_PER_CPU,
    LAYOUT_PLAIN,
} Layout;

struct SpProfilePrinter {
    const SpProfileOptions *options;
    const SpProfileView *view;
    Layout layout;
    size_t n_items;
    bool lacked_stacks;

    GPtrArray *tables;
    FILE *plain; /* in memory */
    char *plain_text;
    size_t plain_size;
};

static const SpProfileView *choose_view(const SpProfileOptions *options)
{
    if (options->tree)
        return &sp_tree_view;
    if (options->callers)
        return &sp_callers_view;
    if (options->explain)
        return &sp_explain_view;
    return options->categorize ? &sp_categories_view : &sp_functions_view;
}

static Layout choose_layout(const SpProfileOptions *options)
{
    const SpTableFormat *format = sp_output_format(&options->output);
    if (!format)
        return LAYOUT_PLAIN;
    return sp_output_is_text(&options->output) ? LAYOUT_TABLE_PER_CPU : LAYOUT_ONE_TABLE;
}

static void free_table(void *table)
{
    sp_table_free(table);
}

static SpTable *add_table(SpProfilePrinter *printer)
{
    SpTable *table = sp_table_new();
    g_ptr_array_add(printer->tables, table);
    return table;
}

SpProfilePrinter *sp_profile_printer_new(const SpProfileOptions *options, const SpJobSet *jobs)
{
    SpProfilePrinter *printer = g_new0(SpProfilePrinter, 1);
    printer->options = options;
    printer->view = choose_view(options);
    printer->layout = choose_layout(options);
    printer->tables = g_ptr_array_new_with_free_func(free_table);

    if (printer->layout == LAYOUT_PLAIN)
        printer->plain = open_memstream(&printer->plain_text, &printer->plain_size);
    if (printer->layout == LAYOUT_ONE_TABLE) {
        SpTable *table = add_table(printer);
        sp_table_add_job_columns(table, jobs);
        sp_table_add_column(table, "cpu", SP_COLUMN_TEXT);
        if (options->study.source.read.interval.given)
            sp_table_add_column(table, "tick", SP_COLUMN_NUMBER);
        sp_add_columns(table, printer->view->columns);
        sp_add_metric_columns(table, options);
    }
    return printer;
}

void sp_profile_printer_free(SpProfilePrinter *printer)
{
    if (!printer)
        return;
    if (printer->plain)
        fclose(printer->plain);
    free(printer->plain_text);
    g_ptr_array_unref(printer->tables);
    g_free(printer);
}

static bool can_show(SpProfilePrinter *printer, const SpProfileItem *item, SpNotes *notes)
{
    const SpProfileOptions *options = item->options;
    SpShape shape = item->result->shape;
    if ((options->tree && shape != SP_SHAPE_TREE) || (options->callers && shape == SP_SHAPE_FLAT)) {
        sp_notes_add(notes, SP_NOTE_DAMAGE, item->result->path, 0, "%s",
                     shape == SP_SHAPE_FLAT
                         ? "this data is flat: it doesn't say who called whom"
                         : "--tree needs call stacks, and this has only arcs; try --callers or -D");
        printer->lacked_stacks = true;
        return false;
    }
    return !options->callers || sp_has_called_function(item);
}

static void add_text_table(SpProfilePrinter *printer, const SpProfileItem *item)
{
    const SpCpuResult *result = item->result;
    const char *job = item->run->job->name;
    SpTable *table = add_table(printer);
    GString *title = g_string_new(job);
    if (!g_str_has_prefix(job, result->cpu) || !item->run->job->is_file)
        g_string_append_printf(title, ", %s", result->cpu);
    if (result->tick.given)
        g_string_append_printf(title, ", from tick %" G_GUINT64_FORMAT, result->tick.value);
    g_autofree char *amount = sp_describe_total(&result->metric, result->total, result->untraced);
    g_string_append_printf(title, ": %s", amount);
    table->title = g_string_free(title, false);
    printer->view->fill_text(table, item);
}

void sp_profile_printer_add(SpProfilePrinter *printer, const SpProfileItem *item, SpNotes *notes)
{
    if (!can_show(printer, item, notes))
        return;
    printer->n_items++;
    switch (printer->layout) {
    case LAYOUT_ONE_TABLE:
        printer->view->add_rows(printer->tables->pdata[0], item);
        break;
    case LAYOUT_TABLE_PER_CPU:
        add_text_table(printer, item);
        break;
    case LAYOUT_PLAIN:
        sp_write_plain_item(printer->plain, item, printer->options->limit.value);
        break;
    }
}

bool sp_profile_printer_print(SpProfilePrinter *printer, GError **error)
{
    const SpProfileOptions *options = printer->options;
    if (printer->n_items == 0 && options->callers && !printer->lacked_stacks)
        return sp_fail(error, "--callers: no profile has a function '%s'", options->callers);
    if (printer->n_items == 0)
        return sp_fail(error, "no profile could be shown");
    if (printer->layout != LAYOUT_PLAIN)
        return sp_print_tables((const SpTable *const *)printer->tables->pdata, printer->tables->len,
                               &options->output, error);
    fflush(printer->plain);
    return sp_output_write_file(options->output.path,
                                (SpSpan){printer->plain_text, printer->plain_size}, error);
}

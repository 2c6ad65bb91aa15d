#include "stats/view/table/table_output.h"

#include "util/output.h"

const SpTableFormat *sp_output_format(const SpOutputFlags *flags)
{
    if (flags->format)
        return sp_table_format_named(flags->format);
    const SpTableFormat *implied = flags->path ? sp_table_format_for_path(flags->path) : NULL;
    return implied ? implied : sp_table_format_named("text");
}

bool sp_output_is_text(const SpOutputFlags *flags)
{
    return sp_output_format(flags) == sp_table_format_named("text");
}

bool sp_print_table(const SpTable *table, const SpOutputFlags *flags, GError **error)
{
    return sp_print_tables(&table, 1, flags, error);
}

bool sp_print_tables(const SpTable *const *tables, size_t count, const SpOutputFlags *flags,
                     GError **error)
{
    g_autoptr(SpOutput) output = sp_output_open(flags->path, error);
    if (!output)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i)
            fputc('\n', sp_output_stream(output));
        sp_output_format(flags)->write(tables[i], sp_output_stream(output));
    }
    return sp_output_commit(output, error);
}

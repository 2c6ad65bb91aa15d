#include "stats/view/table/table_write.h"

#include "util/path.h"

static const SpTableFormat formats[] = {
    {"text", "txt", true, sp_table_write_text},        {"csv", "csv", false, sp_table_write_csv},
    {"tsv", "tsv", false, sp_table_write_tsv},         {"json", "json", false, sp_table_write_json},
    {"markdown", "md", true, sp_table_write_markdown}, {"latex", "tex", true, sp_table_write_latex},
};

const SpTableFormat *sp_table_format_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_str_equal(formats[i].name, name))
            return &formats[i];
    }
    return NULL;
}

const SpTableFormat *sp_table_format_for_path(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (sp_has_extension(path, formats[i].extension) || sp_has_extension(path, formats[i].name))
            return &formats[i];
    }
    return NULL;
}

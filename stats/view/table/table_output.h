/* Prints tables where the user wants them, in the format that they chose. */
#pragma once

#include "stats/view/table/table_write.h"
#include "util/error.h"

typedef struct {
    const char *format;
    const char *path;
} SpOutputFlags;

/* NULL if --format names one of the command's own. */
const SpTableFormat *sp_output_format(const SpOutputFlags *flags);

/* Whether that is `text`. */
bool sp_output_is_text(const SpOutputFlags *flags);

bool sp_print_table(const SpTable *table, const SpOutputFlags *flags, GError **error);

/* Several, with a blank line between them. Only for formats that are for people. */
bool sp_print_tables(const SpTable *const *tables, size_t count, const SpOutputFlags *flags,
                     GError **error);

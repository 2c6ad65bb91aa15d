/* The flags that say where a table goes, and in what format. */
#pragma once

#include "stats/cli/flags.h"
#include "stats/view/table/table_write.h"

typedef struct {
    const char *format;
    const char *path;
} SpOutputFlags;

#define SP_OUTPUT_FLAGS_TITLE "Output"

/* The rows of a table of output flags, for a command that has formats of its own. */
/* clang-format off */
#define SP_OUTPUT_FLAGS(formats) \
    {"format", 0, SP_FLAG_TEXT, offsetof(SpOutputFlags, format), formats, \
     "The format (default: text, or what the extension of --output implies)"}, \
    {"output", 'o', SP_FLAG_TEXT, offsetof(SpOutputFlags, path), "FILE", \
     "Write here, not to standard output"}
/* clang-format on */

extern const SpFlag sp_output_flags[];

/* NULL if --format names one of the command's own. */
const SpTableFormat *sp_output_format(const SpOutputFlags *flags);

/* Whether that is `text`. */
bool sp_output_is_text(const SpOutputFlags *flags);

bool sp_print_table(const SpTable *table, const SpOutputFlags *flags, GError **error);

/* Several, with a blank line between them. Only for formats that are for people. */
bool sp_print_tables(const SpTable *const *tables, size_t count, const SpOutputFlags *flags,
                     GError **error);

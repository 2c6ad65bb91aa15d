/* The flags that say where a table goes, and in what format. */
#pragma once

#include "stats/cli/flags.h"
#include "stats/view/table/table_output.h"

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

extern const SpFlag sp_compare_output_flags[]; /* -n and --causes, of SpCompareOutputFlags */

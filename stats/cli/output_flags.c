#include "stats/cli/output_flags.h"

#include "stats/view/compare_output.h"

const SpFlag sp_output_flags[] = {SP_OUTPUT_FLAGS(SP_TABLE_FORMATS), {0}};

#define AT(field) offsetof(SpCompareOutputFlags, field)

const SpFlag sp_compare_output_flags[] = {
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N",
     "Rows to show (default: only the first of a long list, in text and Markdown; 0 is all)"},
    {"causes", 0, SP_FLAG_TEXT, AT(causes), "FILE",
     "Also write every function, category and parameter that differs, as .csv, .json and so on"},
    {0},
};

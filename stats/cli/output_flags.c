#include "stats/cli/output_flags.h"

const SpFlag sp_output_flags[] = {SP_OUTPUT_FLAGS(SP_TABLE_FORMATS), {0}};

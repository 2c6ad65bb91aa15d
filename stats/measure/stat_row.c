#include "stats/measure/stat_row.h"

void sp_stat_row_clear(SpStatRow *row)
{
    g_free(row->label);
    g_free(row->cells);
    g_free(row->margins);
    g_clear_pointer(&row->samples, g_array_unref);
    g_strfreev(row->busy_cpus);
    g_strfreev(row->idle_cpus);
    g_free(row->operands);
    g_strfreev(row->sources);
    *row = (SpStatRow){0};
}

/* The names, globs and formulas of -s, one a line. */
#include "stats/sweep/stats_request.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(SpStatsRequest) request = sp_stats_request_for(NULL, lines, NULL, NULL);
    if (!request)
        return 0;

    const SpSavedStat stats[] = {
        {"simTicks", "Tick", sp_value_integer(INT64_MAX)},
        {"system.cpu.numCycles", "Cycle", sp_value_integer(0)},
        {"system.cpu.committedInsts", "Count", sp_value_scaled(-15, SP_MAX_SCALE)},
    };
    g_auto(SpNotes) notes = {0};
    SpStatRow row;
    SpSavedRun run = {.stats = stats, .count = G_N_ELEMENTS(stats)};
    sp_stats_request_evaluate_saved(request, &run, &row, &notes, NULL);
    sp_stat_row_clear(&row);
    for (guint item = 0; item < sp_stats_request_item_count(request); item++)
        sp_stats_request_check_item(request, item, NULL);
    return 0;
}

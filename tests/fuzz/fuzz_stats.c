/* stats.txt, with the names and the ready formulas that are matched against it. */
#include "stats/format/stats_txt/reader.h"
#include "stats/measure/dump_arithmetic.h"
#include "stats/measure/stat_evaluate.h"
#include "tests/fuzz/fuzz.h"

typedef struct {
    const SpStatQuery *query;
    SpStatCatalog *catalog;
    SpDump *previous;
} Reading;

static void evaluate(SpDump *dump, void *data)
{
    Reading *reading = data;
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpDump) difference = sp_dump_difference(dump, reading->previous, reading->catalog);
    SpEvaluation evaluation = {
        .query = reading->query,
        .dump = reading->previous ? difference : dump,
        .delta = reading->previous != NULL,
        .explain = true,
        .want_cpus = true,
        .scope.notes = &notes,
    };
    SpStatRow row = {0};
    sp_stat_evaluate(&evaluation, &row, NULL);
    sp_stat_row_clear(&row);
    sp_dump_free(reading->previous);
    reading->previous = dump;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const columns[] = {
        "**",
        "sim_insts",
        "branch_mpki",
        "llc_mpki",
        "cpi_core",
        "tail=percentile({**}, 99)",
        "middle=mean({**.*})",
        "most=max({**})",
    };
    g_autoptr(SpStatQuery) query = sp_stat_query_new(NULL);
    guint item;
    sp_stat_query_add_defaults(query);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        sp_stat_query_add(query, columns[i], NULL, &item, NULL);

    g_autoptr(SpStatCatalog) catalog = sp_stat_catalog_new(sp_stat_query_tag, query);
    SpStatsReadOptions options = {.threads = size % 8 ? 1 : 2, .part_size = 301};
    g_autoptr(SpStatsReader) reader = sp_stats_reader_new(catalog, &options);
    Reading reading = {query, catalog, NULL};
    sp_stats_read(reader, sp_fuzz_file(data, size), evaluate, &reading, NULL, NULL);
    sp_dump_free(reading.previous);
    return 0;
}

/* Statistics in every format but stats.txt, as a run's own file and as a further one. */
#include "stats/format/extract.h"
#include "stats/format/stat_formats.h"
#include "tests/fuzz/fuzz.h"
#include "util/text.h"

/* Some are left unwanted, since a reader may pass over those. */
static const void *want_most(const char *name, G_GNUC_UNUSED void *data)
{
    return strstr(name, "L2C") ? NULL : name;
}

static void drop(SpDump *dump, G_GNUC_UNUSED void *data)
{
    sp_dump_free(dump);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = sp_fuzz_file(data, size);
    g_autoptr(SpStatCatalog) catalog = sp_stat_catalog_new(want_most, NULL);
    g_autoptr(SpStatFiles) files = sp_stat_files_new(catalog, &(SpStatsReadOptions){.threads = 1});
    sp_stat_files_read(files, path, drop, NULL, NULL, NULL);
    g_autoptr(SpDump) dump = sp_dump_new(0);
    sp_stat_files_add(files, path, "more", dump, NULL);

    g_autoptr(GRegex) regex = sp_regex_new("[:=] *(\\S*)", NULL);
    SpValue value;
    sp_extract_number(path, regex, &value, NULL);
    return 0;
}

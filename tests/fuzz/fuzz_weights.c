/* The CSV file of --weights. */
#include "stats/format/simpoint/job_weights.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GHashTable *weights = sp_job_weights_read(sp_fuzz_file(data, size), NULL);
    g_clear_pointer(&weights, g_hash_table_unref);
    return 0;
}

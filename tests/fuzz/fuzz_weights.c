/* The files of --weights. */
#include "stats/format/simpoint/simpoints.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sp_weight_file_free(sp_weight_file_read(sp_fuzz_file(data, size), NULL));

    /* SimPoint's two files are the two sides of a semicolon. */
    SpSpan rest = sp_fuzz_span(data, size);
    g_autoptr(SpInput) weights = sp_input_from_memory("weights", sp_span_take(&rest, ';'));
    g_autoptr(SpInput) intervals = sp_input_from_memory("intervals", rest);
    g_autoptr(SpWeightFile) file = g_new0(SpWeightFile, 1);
    sp_simpoints_parse(file, weights, intervals, NULL);
    return 0;
}

/* The table of --join. */
#include "jobs/join.h"
#include "jobs/pattern.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"mcf_16kB", "mcf_32kB", "lbm_16kB"};
    g_autoptr(SpJobSet) set = sp_job_set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_ptr_array_add(set->jobs, sp_job_new(g_strdup(names[i]), g_strdup(".")));
    g_auto(SpNotes) notes = {0};
    sp_apply_pattern(set, "{bench}_{size}", &notes, NULL);
    sp_join_table(set, sp_fuzz_file(data, size), &notes, NULL);
    return 0;
}

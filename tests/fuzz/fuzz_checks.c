/* A file of checks, and a limit as a flag gives it. */
#include "stats/compare/check_scope.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) checks = sp_checks_new();
    g_autofree char *flag = g_strndup(size ? (const char *)data : "", size);
    if (!sp_checks_add_file(checks, sp_fuzz_file(data, size), NULL))
        g_ptr_array_set_size(checks, 0);
    g_autoptr(GError) error = NULL;
    sp_checks_add_flag(checks, checks->len, SP_MAX_DROP, flag, &error);

    for (guint i = 0; i < checks->len; i++) {
        const SpCheck *check = checks->pdata[i];
        sp_check_covers_name(check, "system.cpu.ipc");
        for (SpLimitKind kind = 0; kind < SP_LIMIT_KINDS; kind++)
            g_free(sp_limit_describe(kind, &check->limits[kind]));
    }
    return 0;
}

/* YAML, and the rules in it. */
#include "stats/profile/rules.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SpRules) rules = sp_rules_load(sp_fuzz_file(data, size), ".", &error);
    if (rules)
        sp_rules_match(rules, "tcp_ack", &error);
    return 0;
}

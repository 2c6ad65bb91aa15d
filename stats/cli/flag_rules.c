#include "stats/cli/flag_rules.h"

static bool is_in_table(const SpFlag *flag, const SpFlag *table)
{
    while (table && table->name && table != flag)
        table++;
    return table == flag;
}

bool sp_check_flag_rules(const SpGivenFlags *given, const SpFlagRule *rules, GError **error)
{
    for (const SpFlagRule *rule = rules; rule->reason; rule++) {
        for (guint i = 0; !rule->applies && i < given->len; i++) {
            const SpFlag *flag = given->pdata[i];
            if (is_in_table(flag, rule->table) || sp_flag_is_among(flag, rule->names))
                return sp_fail(error, "--%s %s", flag->name, rule->reason);
        }
    }
    return true;
}

bool sp_was_any_given(const SpGivenFlags *given, const SpFlag *table)
{
    for (guint i = 0; i < given->len; i++) {
        if (is_in_table(given->pdata[i], table))
            return true;
    }
    return false;
}

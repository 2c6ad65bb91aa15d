#include "stats/profile/units.h"

#define DECIMALS_PER_STEP 3

static const struct {
    const char *short_name;
    const char *long_name;
} times[] = {
    {"s", "seconds"},
    {"ms", "milliseconds"},
    {"us", "microseconds"},
    {"ns", "nanoseconds"},
};

const char *sp_unit_long_name(const char *unit, unsigned scale)
{
    if (g_str_equal(unit, "bytes") && scale == 0)
        return "bytes";
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        size_t finer = i + scale / DECIMALS_PER_STEP;
        bool is_named =
            g_str_equal(unit, times[i].short_name) || g_str_equal(unit, times[i].long_name);
        if (is_named && scale % DECIMALS_PER_STEP == 0 && finer < G_N_ELEMENTS(times))
            return times[finer].long_name;
    }
    return NULL;
}

const char *sp_unit_short_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        if (g_str_equal(name, times[i].long_name))
            return times[i].short_name;
    }
    return name;
}

/* A Chrome trace's times are microseconds, and are kept as whole numbers of a smaller unit. */
#pragma once

#include "util/json_value.h"

typedef struct {
    unsigned scale; /* the decimals that are kept */
    int64_t microsecond;
} SpChromeUnit;

/* Times since 1970 leave no room for more than nanoseconds. Our own timelines count gem5's ticks.
 */
#define SP_CHROME_NANOSECONDS ((SpChromeUnit){3, 1000})
#define SP_CHROME_PICOSECONDS ((SpChromeUnit){6, 1000000})

/* Half of the range, so that the difference of two times fits. */
#define SP_CHROME_MAX_TIME (INT64_MAX / 2)

static inline bool sp_chrome_parse_time(const SpJson *value, SpChromeUnit unit, int64_t *time)
{
    SpSpan text = sp_json_span(value);
    uint64_t whole;
    bool fits = sp_parse_u64(text, &whole) ? !__builtin_mul_overflow(whole, unit.microsecond, time)
                                           : sp_parse_scaled(text, (int)unit.scale, time);
    return fits && *time >= -SP_CHROME_MAX_TIME && *time <= SP_CHROME_MAX_TIME;
}

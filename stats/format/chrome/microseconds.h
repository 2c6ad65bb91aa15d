/* A Chrome trace's times are read as microseconds, and kept as nanoseconds. */
#pragma once

#include "util/json_value.h"

#define SP_CHROME_SCALE 3
#define SP_CHROME_NS_PER_US 1000

/* Half of the range, so that the difference of two times fits. */
#define SP_CHROME_MAX_TIME (INT64_MAX / 2)

static inline bool sp_chrome_parse_time(const SpJson *value, int64_t *time)
{
    SpSpan text = sp_json_span(value);
    uint64_t whole;
    if (sp_parse_u64(text, &whole) && whole <= SP_CHROME_MAX_TIME / SP_CHROME_NS_PER_US) {
        *time = (int64_t)whole * SP_CHROME_NS_PER_US;
        return true;
    }
    return sp_parse_scaled(text, SP_CHROME_SCALE, time) && *time >= -SP_CHROME_MAX_TIME &&
           *time <= SP_CHROME_MAX_TIME;
}

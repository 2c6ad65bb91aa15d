/* A number that knows whether it is absent, exact or a double. These stay distinct to the end. */
#pragma once

#include <math.h>

#include "util/number.h"

typedef enum {
    SP_VALUE_ABSENT,
    SP_VALUE_EXACT, /* ±magnitude / 10^scale: an integer when scale is 0 */
    SP_VALUE_REAL,  /* NaN and the infinities included */
} SpValueKind;

/* Zeroed, it is absent. */
typedef struct {
    SpValueKind kind;
    bool negative;
    uint8_t scale;
    union {
        uint64_t magnitude;
        double real;
    };
} SpValue;

#define SP_ABSENT ((SpValue){.kind = SP_VALUE_ABSENT})

static inline SpValue sp_value_scaled(int64_t digits, unsigned scale)
{
    uint64_t magnitude = digits < 0 ? 0 - (uint64_t)digits : (uint64_t)digits;
    return (SpValue){SP_VALUE_EXACT, digits < 0, (uint8_t)scale, {.magnitude = magnitude}};
}

static inline SpValue sp_value_integer(int64_t integer)
{
    return sp_value_scaled(integer, 0);
}

static inline SpValue sp_value_real(double real)
{
    return (SpValue){.kind = SP_VALUE_REAL, .real = real};
}

static inline bool sp_value_is_absent(SpValue value)
{
    return value.kind == SP_VALUE_ABSENT;
}

/* Takes what sp_parse_double() does. Plain decimals stay exact if their digits fit. */
bool sp_value_parse(SpSpan text, SpValue *value);

/* A number, or a size such as 16kB in bytes; absent if `text` is neither. */
SpValue sp_value_of_amount(const char *text);

/* 100 × part / whole; absent if `whole` is 0. */
SpValue sp_value_percent(int64_t part, int64_t whole);

/* The slow part of sp_value_to_double(): an exact value that has decimals. */
double sp_decimal_to_double(SpValue value);

/* NaN if absent. */
static inline double sp_value_to_double(SpValue value)
{
    if (value.kind != SP_VALUE_EXACT)
        return value.kind == SP_VALUE_REAL ? value.real : NAN;
    if (value.scale)
        return sp_decimal_to_double(value);
    return value.negative ? -(double)value.magnitude : (double)value.magnitude;
}

/* Absent if either is. Exact if both are and the result fits, else a double. */
SpValue sp_value_add(SpValue a, SpValue b);
SpValue sp_value_subtract(SpValue a, SpValue b);

/* Like strcmp(), and exact past 2^53. A NaN or an absent value counts as equal to any. */
int sp_value_compare(SpValue a, SpValue b);

/* Full precision; "" if absent. Returns `buffer`. */
char *sp_value_format(char buffer[SP_NUMBER_SIZE], SpValue value);

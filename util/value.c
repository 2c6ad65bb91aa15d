#include "util/value.h"

#include <float.h>
#include <glib.h>

__extension__ typedef __int128 Wide;

static bool parse_exact(SpSpan text, SpValue *value)
{
    bool negative = sp_span_starts_with(text, "-");
    SpSpan decimals = sp_span_skip(text, negative);
    uint64_t whole;
    uint64_t fraction = 0;
    if (!sp_parse_u64(sp_span_take(&decimals, '.'), &whole) || decimals.length > SP_MAX_SCALE ||
        (decimals.length && !sp_parse_u64(decimals, &fraction)))
        return false;
    Wide magnitude = (Wide)whole * sp_power_of_ten((unsigned)decimals.length) + fraction;
    *value = (SpValue){SP_VALUE_EXACT,
                       negative && magnitude,
                       (uint8_t)decimals.length,
                       {.magnitude = (uint64_t)magnitude}};
    return magnitude <= UINT64_MAX;
}

bool sp_value_parse(SpSpan text, SpValue *value)
{
    if (parse_exact(text, value))
        return true;
    *value = sp_value_real(0);
    return sp_parse_double(text, &value->real);
}

SpValue sp_value_percent(int64_t part, int64_t whole)
{
    if (whole == 0)
        return SP_ABSENT;
    /* Past 2^53 the product rounds, and the whole must still be exactly 100. */
    return sp_value_real(part == whole ? 100 : 100 * (double)part / (double)whole);
}

double sp_decimal_to_double(SpValue value)
{
    /* Converting and then dividing would round twice, and miss the double nearest to the digits. */
    if (value.magnitude >> DBL_MANT_DIG) {
        char digits[SP_NUMBER_SIZE];
        return g_ascii_strtod(sp_value_format(digits, value), NULL);
    }
    double magnitude = (double)value.magnitude / (double)sp_power_of_ten(value.scale);
    return value.negative ? -magnitude : magnitude;
}

static Wide widen(SpValue value, unsigned scale)
{
    Wide magnitude = value.magnitude;
    if (scale > value.scale)
        magnitude *= sp_power_of_ten(scale - value.scale);
    return value.negative ? -magnitude : magnitude;
}

SpValue sp_value_add(SpValue a, SpValue b)
{
    if (sp_value_is_absent(a) || sp_value_is_absent(b))
        return SP_ABSENT;
    if (a.kind == SP_VALUE_EXACT && b.kind == SP_VALUE_EXACT) {
        uint8_t scale = a.scale > b.scale ? a.scale : b.scale;
        Wide sum = widen(a, scale) + widen(b, scale);
        Wide magnitude = sum < 0 ? -sum : sum;
        if (magnitude <= UINT64_MAX)
            return (SpValue){SP_VALUE_EXACT, sum < 0, scale, {.magnitude = (uint64_t)magnitude}};
    }
    return sp_value_real(sp_value_to_double(a) + sp_value_to_double(b));
}

SpValue sp_value_subtract(SpValue a, SpValue b)
{
    if (b.kind == SP_VALUE_REAL)
        b.real = -b.real;
    else
        b.negative = !b.negative;
    return sp_value_add(a, b);
}

int sp_value_compare(SpValue a, SpValue b)
{
    double difference = sp_value_to_double(sp_value_subtract(a, b));
    return (difference > 0) - (difference < 0);
}

char *sp_value_format(char buffer[SP_NUMBER_SIZE], SpValue value)
{
    if (value.kind == SP_VALUE_EXACT)
        return sp_format_scaled(buffer, value.negative, value.magnitude, value.scale);
    if (value.kind == SP_VALUE_REAL)
        return sp_format_double(buffer, value.real);
    buffer[0] = '\0';
    return buffer;
}

SpValue sp_value_of_amount(const char *text)
{
    SpSpan span = sp_span_of(text);
    int64_t integer;
    double real;
    if (sp_parse_i64(span, &integer))
        return sp_value_integer(integer);
    return sp_parse_size(span, &real) || sp_parse_double(span, &real) ? sp_value_real(real)
                                                                      : SP_ABSENT;
}

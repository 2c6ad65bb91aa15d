#include "util/typed_number.h"

#include <glib.h>

#define GROUP_DIGITS 3
#define NARROW_SPACE "\xe2\x80\xaf"

bool sp_looks_grouped(SpSpan text, char mark)
{
    if (sp_span_starts_with(text, "-") || sp_span_starts_with(text, "+"))
        text = sp_span_skip(text, 1);
    SpSpan first = sp_span_take(&text, mark);
    uint64_t value;
    return text.length == GROUP_DIGITS && sp_parse_u64(text, &value) &&
           first.length <= GROUP_DIGITS && sp_parse_u64(first, &value) && value > 0;
}

/* The length of the mark that `text` starts with, if that can separate thousands; else 0. */
static size_t mark_length(SpSpan text)
{
    static const char *const marks[] = {",", ".", " ", "'", SP_NO_BREAK_SPACE, NARROW_SPACE};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (sp_span_starts_with(text, marks[i]))
            return strlen(marks[i]);
    }
    return 0;
}

static size_t count_digits(SpSpan text)
{
    size_t count = 0;
    while (count < text.length && g_ascii_isdigit(text.data[count]))
        count++;
    return count;
}

/* Moves the groups of three digits that `*rest` starts with to `plain`, without their mark. A lone
 * point or comma is a decimal mark, unless the other one follows. */
static size_t take_groups(SpSpan *rest, char *plain)
{
    SpSpan mark = {rest->data, mark_length(*rest)};
    SpSpan after = *rest;
    size_t length = 0;
    while (mark.length && after.length > mark.length &&
           memcmp(after.data, mark.data, mark.length) == 0 &&
           count_digits(sp_span_skip(after, mark.length)) == GROUP_DIGITS) {
        memcpy(plain + length, after.data + mark.length, GROUP_DIGITS);
        length += GROUP_DIGITS;
        after = sp_span_skip(after, mark.length + GROUP_DIGITS);
    }
    bool has_fraction = after.length && strchr(".,", after.data[0]);
    if (length == 0 || (has_fraction && after.data[0] == mark.data[0]) ||
        (length == GROUP_DIGITS && strchr(".,", mark.data[0]) && !has_fraction))
        return 0;
    *rest = after;
    return length;
}

/* `text` with a decimal point and no marks of thousands; empty if it is ambiguous. */
static SpSpan make_plain(SpSpan text, char plain[SP_NUMBER_SIZE])
{
    if (text.length == 0 || text.length > SP_NUMBER_SIZE)
        return text;
    if (sp_looks_grouped(text, ','))
        return sp_span_of("");
    size_t sign = text.data[0] == '-' || text.data[0] == '+';
    size_t n_digits = count_digits(sp_span_skip(text, sign));
    size_t length = sign + n_digits;
    memcpy(plain, text.data, length);
    SpSpan rest = sp_span_skip(text, length);
    if (n_digits > 0 && n_digits <= GROUP_DIGITS && plain[sign] != '0')
        length += take_groups(&rest, plain + length);
    memcpy(plain + length, rest.data, rest.length);
    if (sp_span_starts_with(rest, ","))
        plain[length] = '.';
    return (SpSpan){plain, length + rest.length};
}

bool sp_parse_typed_number(SpSpan text, int scale, int64_t *value)
{
    char plain[SP_NUMBER_SIZE];
    return sp_parse_scaled(text, scale, value) ||
           sp_parse_scaled(make_plain(text, plain), scale, value);
}

bool sp_parse_typed_value(SpSpan text, SpValue *value)
{
    char plain[SP_NUMBER_SIZE];
    return sp_value_parse(make_plain(text, plain), value);
}

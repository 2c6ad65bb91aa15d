#include "util/json_mend.h"

#include "util/number.h"

#define ESCAPE_LENGTH 6 /* of \uXXXX */
#define FIRST_HALF 0xd800
#define SECOND_HALF 0xdc00

static bool starts_with_half(SpSpan text, uint64_t half)
{
    uint64_t unit;
    return text.length >= ESCAPE_LENGTH && sp_span_starts_with(text, "\\u") &&
           sp_parse_hex((SpSpan){text.data + 2, ESCAPE_LENGTH - 2}, &unit) &&
           unit >> 10 == half >> 10;
}

/* This and the next return how many bytes they used. */
static size_t mend_escape(GString *out, SpSpan rest)
{
    size_t length = MIN(rest.length, 2);
    bool is_first_half = starts_with_half(rest, FIRST_HALF);
    if (is_first_half && starts_with_half(sp_span_skip(rest, ESCAPE_LENGTH), SECOND_HALF)) {
        length = 2 * ESCAPE_LENGTH;
    } else if (is_first_half || starts_with_half(rest, SECOND_HALF)) {
        g_string_append(out, "\\ufffd");
        return ESCAPE_LENGTH;
    }
    g_string_append_len(out, rest.data, (gssize)length);
    return length;
}

static size_t mend_character(GString *out, SpSpan rest)
{
    unsigned char byte = (unsigned char)rest.data[0];
    if (byte == '\\')
        return mend_escape(out, rest);
    if (byte < ' ' && byte != '\n') {
        g_string_append_printf(out, "\\u%04x", byte);
        return 1;
    }
    if (byte >= 0x80 && (int32_t)g_utf8_get_char_validated(rest.data, (gssize)rest.length) < 0) {
        g_string_append_printf(out, "\\\\x%02x", byte);
        return 1;
    }
    size_t length = (size_t)g_utf8_skip[byte];
    g_string_append_len(out, rest.data, (gssize)length);
    return length;
}

static bool is_last_comma(SpSpan rest)
{
    if (rest.data[0] != ',')
        return false;
    do
        rest = sp_span_skip(rest, 1);
    while (rest.length && sp_is_blank(rest.data[0]));
    return sp_span_starts_with(rest, "]") || sp_span_starts_with(rest, "}");
}

GString *sp_json_mend(SpSpan text)
{
    GString *out = g_string_sized_new(text.length);
    bool is_in_string = false;
    while (text.length) {
        char c = text.data[0];
        size_t used = 1;
        is_in_string ^= c == '"';
        if (is_in_string)
            used = mend_character(out, text);
        else if (!is_last_comma(text))
            g_string_append_c(out, (unsigned char)c < 0x80 ? c : '?');
        text = sp_span_skip(text, used);
    }
    return out;
}

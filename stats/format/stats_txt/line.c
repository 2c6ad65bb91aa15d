#include "stats/format/stats_txt/line.h"

#include <glib.h>
#include <math.h>

#include "util/hash.h"

#define RULE "----------"
#define BEGIN "Begin Simulation Statistics"
#define END "End Simulation Statistics"
#define NO_UNIT "Unspecified"
#define EIGHT_SPACES 0x2020202020202020U
#define MAX_SAFE_DIGITS 19 /* that can't overflow 64 bits */

SpSpan sp_stats_skip_padding(SpSpan text)
{
    const char *at = text.data;
    const char *end = sp_span_end(text);
    while (end - at >= 8) {
        uint64_t others = GUINT64_FROM_LE(sp_load_word(at)) ^ EIGHT_SPACES;
        if (others) {
            at += __builtin_ctzll(others) / 8;
            break;
        }
        at += 8;
    }
    while (at < end && sp_is_blank(*at))
        at++;
    return sp_span_between(at, end);
}

static const char *take_digits(const char *at, const char *end, uint64_t *sum)
{
    for (; at < end && (unsigned)(*at - '0') <= 9; at++)
        *sum = *sum * 10 + (unsigned)(*at - '0');
    return at;
}

/* The common case, in one pass. */
static bool take_short_decimal(SpSpan *rest, SpValue *value)
{
    const char *end = sp_span_end(*rest);
    uint64_t magnitude = 0;
    const char *point = take_digits(rest->data, end, &magnitude);
    bool has_point = point < end && *point == '.';
    const char *stop = has_point ? take_digits(point + 1, end, &magnitude) : point;
    if (point == rest->data || stop - rest->data > MAX_SAFE_DIGITS ||
        (stop < end && !sp_is_blank(*stop)))
        return false;
    uint8_t scale = (uint8_t)(stop - point - has_point);
    *value = (SpValue){SP_VALUE_EXACT, false, scale, {.magnitude = magnitude}};
    *rest = sp_span_between(stop, end);
    return true;
}

static bool parse_other(SpSpan word, SpValue *value)
{
    bool negative = sp_span_starts_with(word, "-");
    SpSpan digits = sp_span_skip(word, negative);
    *value = (SpValue){.kind = SP_VALUE_EXACT};
    if (sp_parse_u64(digits, &value->magnitude) || take_short_decimal(&digits, value)) {
        value->negative = negative && value->magnitude;
        return true;
    }
    *value = sp_value_real(0);
    return sp_parse_double(word, &value->real);
}

bool sp_stats_take_value(SpSpan *rest, SpValue *value)
{
    *rest = sp_stats_skip_padding(*rest);
    if (take_short_decimal(rest, value))
        return true;
    if (rest->length == 0 || rest->data[0] == '#' || rest->data[0] == '(') {
        *value = SP_ABSENT;
        return true;
    }
    static const char *const not_numbers[] = {"no_value", "no value", "<err: div-0>"};
    for (size_t i = 0; i < G_N_ELEMENTS(not_numbers); i++) {
        if (sp_span_starts_with(*rest, not_numbers[i])) {
            *rest = sp_span_skip(*rest, strlen(not_numbers[i]));
            *value = sp_value_real(NAN);
            return true;
        }
    }
    return parse_other(sp_span_take_word(rest), value);
}

SpSpan sp_stats_comment(SpSpan rest)
{
    const char *start = memchr(rest.data, '#', rest.length);
    if (!start)
        start = memchr(rest.data, '(', rest.length);
    return sp_span_between(start ? start : sp_span_end(rest), sp_span_end(rest));
}

/* Descriptions from before there were units may end in brackets too, as in "(Total)". */
static bool is_unit(SpSpan text)
{
    static const char *const known[] = {"Count",   "Ratio", "Cycle", "Tick",  "Second",
                                        "Bit",     "Byte",  "Watt",  "Joule", "Volt",
                                        "Celsius", NO_UNIT, NULL};
    g_autofree char *copy = g_strndup(text.data, text.length);
    g_auto(GStrv) words = g_strsplit_set(copy, "()/", -1);
    bool has_word = false;
    for (char **word = words; *word; word++) {
        if (**word && !g_strv_contains(known, *word))
            return false;
        has_word |= **word != '\0';
    }
    return has_word;
}

/* The last balanced "(...)" if `text` ends with one, or else an empty span at its end. */
static SpSpan final_brackets(SpSpan text)
{
    size_t depth = 0;
    for (size_t i = text.length; i > 0 && sp_span_ends_with(text, ")"); i--) {
        depth += text.data[i - 1] == ')';
        if (text.data[i - 1] == '(' && --depth == 0)
            return sp_span_skip(text, i - 1);
    }
    return sp_span_skip(text, text.length);
}

void sp_stats_split_comment(SpSpan comment, SpSpan *description, SpSpan *unit)
{
    SpSpan text = sp_span_trim(sp_span_skip(comment, sp_span_starts_with(comment, "#")));
    *unit = final_brackets(text);
    if (!is_unit(*unit))
        unit->length = 0;
    *description = sp_span_trim((SpSpan){text.data, text.length - unit->length});
    while (unit->length && final_brackets(*unit).length == unit->length)
        *unit = (SpSpan){unit->data + 1, unit->length - 2};
    if (sp_span_is(*unit, NO_UNIT))
        unit->length = 0;
}

/* Whether `line` is dashes and then `title`. It is left at what follows. */
static bool take_title(SpSpan *line, const char *title)
{
    if (!sp_span_starts_with(*line, "-"))
        return false;
    while (line->length && (line->data[0] == '-' || line->data[0] == ' '))
        *line = sp_span_skip(*line, 1);
    if (!sp_span_starts_with(*line, title))
        return false;
    *line = sp_span_trim(sp_span_skip(*line, strlen(title)));
    return true;
}

bool sp_stats_is_begin(SpSpan line, SpSpan *label)
{
    if (!take_title(&line, BEGIN))
        return false;
    while (sp_span_ends_with(line, "-"))
        line.length--;
    *label = sp_span_trim(sp_span_skip(line, sp_span_starts_with(line, ":")));
    return true;
}

bool sp_stats_is_cut_begin(SpSpan line)
{
    static const char whole[] = RULE " " BEGIN;
    return line.length > 0 && line.length < sizeof whole &&
           memcmp(line.data, whole, line.length) == 0;
}

bool sp_stats_is_end(SpSpan line)
{
    return take_title(&line, END);
}

#include "stats/format/timings/line.h"

#include "util/typed_number.h"

/* Longer text is no number, and scanning it again after each colon would be slow. */
#define LONGEST_VALUE 400

static const struct {
    const char *text;
    int power; /* of ten, in milliseconds */
} units[] = {
    {"ms", 0},         {"us", -3},    {"ns", -6},
    {"\xc2\xb5s", -3}, /* the micro sign, Greek mu, and the micro sign of Latin-1 */
    {"\xce\xbcs", -3}, {"\xb5s", -3}, {"s", 3},
};

static SpSpan skip_spaces(SpSpan text)
{
    while (text.length &&
           (sp_is_blank(text.data[0]) || sp_span_starts_with(text, SP_NO_BREAK_SPACE)))
        text = sp_span_skip(text, sp_is_blank(text.data[0]) ? 1 : strlen(SP_NO_BREAK_SPACE));
    return text;
}

static bool has_char(const char *set, char c)
{
    return c && strchr(set, c);
}

/* The unit that `text` starts with, as a whole word; or -1. */
static int unit_at(SpSpan text)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(units); i++) {
        size_t length = strlen(units[i].text);
        if (sp_span_starts_with(text, units[i].text) &&
            (text.length == length ||
             !(g_ascii_isalnum(text.data[length]) || text.data[length] == '_')))
            return i;
    }
    return -1;
}

/* How much of `text` was meant as a number, however badly: "1.2.3", "1 200", "1m30", "nan". */
static size_t number_length(SpSpan text)
{
    SpSpan magnitude = sp_span_skip(text, text.length && has_char("+-", text.data[0]));
    if (sp_span_starts_with(magnitude, "nan") || sp_span_starts_with(magnitude, "inf"))
        return text.length - magnitude.length + strlen("nan");
    if (magnitude.length == 0 || !(g_ascii_isdigit(magnitude.data[0]) || magnitude.data[0] == '.'))
        return 0;

    size_t length = 0;
    for (size_t i = 0; i < MIN(text.length, LONGEST_VALUE); i++) {
        char c = text.data[i];
        bool before_digit = i + 1 < text.length && g_ascii_isdigit(text.data[i + 1]);
        bool joins = has_char("+-eE", c) || (c & 0x80) ||
                     (before_digit && (has_char(",:_' ", c) || g_ascii_isalpha(c)));
        if (g_ascii_isdigit(c) || c == '.')
            length = i + 1;
        else if (!joins)
            break;
    }
    return length;
}

/* The length of a time in parts, such as "1 min 30 s" or "3s 200ms"; 0 if there is none. */
static size_t compound_length(SpSpan text)
{
    static const char *const falling_units[] = {"h", "min", "m", "s", "ms", "us", "ns"};
    SpSpan rest = text;
    unsigned n_parts = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(falling_units); i++) {
        SpSpan part = skip_spaces(rest);
        size_t length = number_length(part);
        SpSpan after = skip_spaces(sp_span_skip(part, length));
        SpSpan unit = sp_span_take_word(&after);
        while (i < G_N_ELEMENTS(falling_units) && !sp_span_is(unit, falling_units[i]))
            i++;
        if (length == 0 || i == G_N_ELEMENTS(falling_units))
            break;
        rest = after;
        n_parts++;
    }
    return n_parts > 1 ? text.length - rest.length : 0;
}

static bool take_value(SpSpan *rest, SpTimingMatch *match)
{
    SpSpan text = skip_spaces(*rest);
    size_t compound = compound_length((SpSpan){text.data, MIN(text.length, LONGEST_VALUE)});
    if (compound) {
        *match = (SpTimingMatch){.value = sp_span_trim((SpSpan){text.data, compound})};
        *rest = sp_span_skip(text, compound);
        return true;
    }
    SpSpan number = {text.data, number_length(text)};
    SpSpan after = skip_spaces(sp_span_skip(text, number.length));
    int unit = number.length ? unit_at(after) : -1;
    if (unit < 0)
        return false;
    *rest = sp_span_skip(after, strlen(units[unit].text));
    match->value = sp_span_between(text.data, rest->data);
    match->is_valid =
        sp_parse_typed_number(number, SP_TIMING_SCALE + units[unit].power, &match->time) &&
        match->time >= 0;
    return true;
}

/* Whether the colon at `at` is inside 12:38:32. */
static bool is_in_clock(SpSpan text, size_t at)
{
    const char *colon = text.data + at;
    return at > 0 && text.length - at > strlen(":38:3") && g_ascii_isdigit(colon[-1]) &&
           g_ascii_isdigit(colon[1]) && g_ascii_isdigit(colon[2]) && colon[3] == ':' &&
           g_ascii_isdigit(colon[4]);
}

/* What follows the last "label: ", time of day, or closing bracket of a tag. */
static SpSpan without_prefix(SpSpan text)
{
    size_t start = 0;
    size_t depth = 0;
    bool in_tag = false; /* a bracket that opened before the name did */
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        bool ends_prefix = false;
        if (c == '[') {
            in_tag = depth++ ? in_tag : i == start;
        } else if (c == ']') {
            ends_prefix = depth == 0 || (--depth == 0 && in_tag);
        } else if (c == ':' && depth == 0 && is_in_clock(text, i)) {
            while (i + 1 < text.length && !sp_is_blank(text.data[i + 1]))
                i++;
            ends_prefix = true;
        } else if (c == ':' && depth == 0) {
            ends_prefix = i + 1 < text.length && sp_is_blank(text.data[i + 1]);
        } else {
            ends_prefix = i == start && has_char(" \t,;|", c);
        }
        if (ends_prefix && i + 1 < text.length)
            start = i + 1;
    }
    return sp_span_skip(text, start);
}

static SpSpan without_level(SpSpan name)
{
    static const char *const levels[] = {"TRACE ",   "DEBUG ", "INFO ", "WARN ",
                                         "WARNING ", "ERROR ", "- "};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (sp_span_starts_with(name, levels[i]))
            name = without_prefix(sp_span_skip(name, strlen(levels[i])));
    }
    return name;
}

bool sp_take_timing(SpSpan *rest, SpTimingMatch *match)
{
    SpSpan after = *rest;
    while (after.length) {
        SpSpan part = sp_span_take(&after, ':');
        SpSpan before = sp_span_between(rest->data, sp_span_end(part));
        if (is_in_clock(*rest, before.length)) {
            sp_span_take(&after, ':');
        } else if (part.length && take_value(&after, match)) { /* "a::b" has an empty part */
            match->name = without_level(without_prefix(sp_span_trim(before)));
            *rest = after;
            return true;
        }
    }
    return false;
}

#include "stats/format/callgrind/costs.h"

/* So many decimal digits can't overflow a cost. */
#define SAFE_DIGITS 18

typedef struct {
    char sign; /* '+', '-', '*' or 0 */
    uint64_t magnitude;
} Field;

/* Takes a field and the blanks after it from a trimmed line. Most of a file passes through here. */
static inline bool take_field(SpSpan *line, Field *field)
{
    const char *at = line->data;
    const char *end = sp_span_end(*line);
    field->sign = 0;
    if (*at == '+' || *at == '-' || *at == '*')
        field->sign = *at++;

    const char *digits = at;
    uint64_t value = 0;
    for (; at < end && (unsigned)(*at - '0') <= 9; at++)
        value = value * 10 + (unsigned)(*at - '0');
    field->magnitude = value;
    if (G_UNLIKELY(at - digits > SAFE_DIGITS || (at < end && *at != ' '))) {
        while (at < end && !sp_is_blank(*at))
            at++;
        SpSpan text = sp_span_between(digits, at);
        bool is_hex = sp_span_starts_with(text, "0x");
        if (text.length && !(is_hex ? sp_parse_hex : sp_parse_u64)(text, &field->magnitude))
            return false;
    }
    if ((at == digits) != (field->sign == '*'))
        return false;
    while (at < end && sp_is_blank(*at))
        at++;
    *line = sp_span_between(at, end);
    return true;
}

static uint64_t relative_to(uint64_t previous, Field field)
{
    if (!field.sign)
        return field.magnitude;
    return field.sign == '-' ? previous - field.magnitude : previous + field.magnitude;
}

/* The format has no signed costs. But Xdebug writes freed memory as -N, and some files abbreviate
 * costs as they do positions, which a * or + gives away. */
static bool read_signed_cost(SpCallgrindCosts *last, const SpInput *input, Field field,
                             SpCost *cost)
{
    last->has_relative_costs |= field.sign != '-';
    if (last->has_relative_costs) {
        *cost = (SpCost)relative_to((uint64_t)*cost, field);
        return *cost >= 0 && !last->first_negative_line;
    }
    if (!last->first_negative_line)
        last->first_negative_line = sp_input_line_number(input);
    *cost = -(SpCost)field.magnitude;
    return true;
}

static bool refuse_field(const SpInput *input, SpSpan rest, const char *what, GError **error)
{
    SpSpan word = sp_span_take_word(&rest);
    return sp_input_fail(input, error, "'%.*s' is not %s", SP_SPAN_EXCERPT(word), what);
}

bool sp_callgrind_parse_costs(SpCallgrindCosts *last, const SpCallgrindHeader *header, SpSpan line,
                              GError **error)
{
    const SpInput *input = header->reading->input;
    if (G_UNLIKELY(header->n_events == 0))
        return sp_input_fail(input, error, "a cost comes before any 'events:' line");
    Field field;
    for (unsigned i = 0; i < header->n_positions && line.length; i++) {
        if (!take_field(&line, &field))
            return refuse_field(input, line, "a position", error);
        last->positions[i] = relative_to(last->positions[i], field);
    }
    unsigned count = 0;
    for (; line.length; count++) {
        SpSpan rest = line;
        if (count == header->n_events)
            return sp_input_fail(input, error, "more costs than the %u events", count);
        if (!take_field(&line, &field) || field.magnitude > INT64_MAX ||
            (field.sign && !read_signed_cost(last, input, field, &last->costs[count])))
            return refuse_field(input, rest, "a cost from 0 to 2^63 - 1", error);
        if (!field.sign)
            last->costs[count] = (SpCost)field.magnitude;
    }
    last->count = count;
    return true;
}

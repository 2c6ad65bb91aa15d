/* Any JSON. Each number is a stat, named by the keys and the places that lead to it. */
#include "stats/format/stat_format.h"
#include "util/json.h"

/* Some programs write their numbers in quotes. */
static SpValue number_of(const SpJson *value)
{
    SpValue quoted;
    if (sp_json_string(value) && sp_value_parse(sp_json_span(value), &quoted))
        return quoted;
    return sp_json_number(value);
}

static void add_numbers(SpStatSink *sink, const SpJson *value)
{
    SpValue number = number_of(value);
    if (!sp_value_is_absent(number))
        sp_sink_put(sink, number, "", "");
    uint64_t place = 0;
    SP_JSON_EACH (item, value) {
        char digits[SP_NUMBER_SIZE];
        const char *part = item->key ? item->key : sp_format_scaled(digits, false, place++, 0);
        size_t mark = sp_sink_enter(sink, ".", sp_span_of(part));
        add_numbers(sink, item);
        sp_sink_leave(sink, mark);
    }
}

static bool has_number(const SpJson *top)
{
    for (uint32_t i = 0; i < top->n_nodes; i++) {
        if (!sp_value_is_absent(number_of(&top[i])))
            return true;
    }
    return false;
}

static bool read_json(SpInput *input, SpStatSink *sink, GError **error)
{
    g_autofree SpJson *top = sp_json_read(input, error);
    if (!top)
        return false;
    add_numbers(sink, top);
    return has_number(top) ||
           sp_fail_empty(error, sp_input_path(input), "this JSON holds no number");
}

const SpStatFormat sp_plain_json_format = {
    .detect = sp_json_may_begin, .read = read_json, .is_generic = true};

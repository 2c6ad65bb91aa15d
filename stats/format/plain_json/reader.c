/* Any JSON. Each number is a stat, named by the keys and the places that lead to it. */
#include "stats/format/stat_format.h"
#include "util/json.h"

/* A log may start with a bracket too, as in "[VMEM] WARNING". */
static bool detect(SpSpan head)
{
    head = sp_span_trim(head);
    if (!sp_span_starts_with(head, "{") && !sp_span_starts_with(head, "["))
        return false;
    SpSpan inside = sp_span_trim(sp_span_skip(head, 1));
    if (inside.length == 0 || strchr("\"{[]}", inside.data[0]))
        return true;
    SpSpan first = sp_span_take(&inside, ',');
    double number;
    return head.data[0] == '[' && sp_parse_double(sp_span_trim(first), &number);
}

static void add_numbers(SpStatSink *sink, const SpJson *value)
{
    if (sp_json_is(value, SP_JSON_NUMBER))
        sp_sink_put(sink, sp_json_number(value), "", "");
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
        if (top[i].kind == SP_JSON_NUMBER)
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

const SpStatFormat sp_plain_json_format = {.detect = detect, .read = read_json, .is_generic = true};

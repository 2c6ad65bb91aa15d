#include "stats/trace/pipe_line.h"

#include "util/number.h"

#define MAX_DIGITS 19 /* which can't overflow */

/* Up to the next colon, or to the end. */
static inline bool take_number(SpSpan *text, uint64_t *number)
{
    uint64_t sum = 0;
    size_t length = 0;
    for (unsigned digit;
         length < text->length && (digit = (unsigned)(text->data[length] - '0')) <= 9; length++)
        sum = sum * 10 + digit;
    *number = sum;
    *text = sp_span_skip(*text, length);
    return length && length <= MAX_DIGITS && (text->length == 0 || sp_span_skip_prefix(text, ":"));
}

/* Too short for memchr() to pay. */
static inline const char *skip_field(SpSpan *text)
{
    size_t length = 0;
    while (length < text->length && text->data[length] != ':')
        length++;
    const char *end = sp_span_skip(*text, length).data;
    *text = sp_span_skip(*text, length + (length < text->length));
    return end;
}

static bool parse_fetch(SpSpan text, SpPipeLine *line)
{
    if (!take_number(&text, &line->tick))
        return false;
    const char *start = text.data;
    skip_field(&text);
    line->place = sp_span_between(start, skip_field(&text));
    bool has_sequence = take_number(&text, &line->sequence);
    line->disassembly = text;
    return has_sequence;
}

bool sp_pipe_line_parse(SpSpan text, SpPipeLine *line)
{
    if (!sp_span_skip_prefix(&text, SP_PIPE_VIEW))
        return false;
    sp_span_skip_prefix(&text, " " SP_PIPE_VIEW); /* FmtFlag prints the flag's name first */
    if (sp_span_skip_prefix(&text, "fetch:")) {
        line->kind = SP_LINE_FETCH;
        return parse_fetch(text, line);
    }
    if (sp_span_skip_prefix(&text, "dispatch:"))
        line->kind = SP_LINE_DISPATCH;
    else if (sp_span_skip_prefix(&text, "retire:"))
        line->kind = SP_LINE_RETIRE;
    else
        return false;
    return take_number(&text, &line->tick);
}

bool sp_pipe_line_describe(const SpPipeLine *fetch, SpExecLine *line)
{
    *line = (SpExecLine){
        .operation.kind = SP_LINE_FETCH,
        .has_pc = true,
        .disassembly = fetch->disassembly,
    };
    SpSpan rest = fetch->place;
    uint64_t micro_op;
    if (!sp_parse_hex(sp_span_take(&rest, ':'), &line->pc) || !sp_parse_u64(rest, &micro_op))
        return false;

    /* Nothing tells a whole instruction from a first micro-op, and both begin one. */
    sp_exec_set_micro_op(&line->operation, micro_op);
    sp_exec_describe(line->disassembly, &line->operation);
    return true;
}

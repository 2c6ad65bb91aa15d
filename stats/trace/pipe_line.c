#include "stats/trace/pipe_line.h"

#include "util/number.h"

/* Up to the next colon, or to the end. */
static inline bool take_number(SpSpan *text, uint64_t *number)
{
    size_t length = 0;
    while (length < text->length && text->data[length] != ':')
        length++;
    bool is_number = sp_parse_u64((SpSpan){text->data, length}, number);
    *text = sp_span_skip(*text, length + (length < text->length));
    return is_number;
}

static bool parse_fetch(SpSpan text, SpPipeLine *line)
{
    if (!take_number(&text, &line->tick))
        return false;
    const char *start = text.data;
    sp_span_take(&text, ':');
    line->place = sp_span_between(start, sp_span_end(sp_span_take(&text, ':')));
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

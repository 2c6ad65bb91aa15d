#include "stats/trace/line.h"

#include <glib.h>

#include "util/number.h"

#define FIRST_ROM_MICRO_OP 32768
#define SEPARATOR " : "
#define COMMIT_STAGE ".commit"

static SpSpan take_digits(SpSpan *text)
{
    SpSpan digits = {text->data, 0};
    while (digits.length < text->length && g_ascii_isdigit(text->data[digits.length]))
        digits.length++;
    *text = sp_span_skip(*text, digits.length);
    return digits;
}

static SpSpan last_digits(SpSpan text)
{
    const char *start = sp_span_end(text);
    while (start > text.data && g_ascii_isdigit(start[-1]))
        start--;
    return sp_span_between(start, sp_span_end(text));
}

uint64_t sp_exec_take_tick(SpSpan *line)
{
    SpSpan rest = *line;
    while (sp_span_skip_prefix(&rest, " "))
        continue;
    uint64_t tick;
    if (!sp_parse_u64(take_digits(&rest), &tick) || !sp_span_skip_prefix(&rest, ": "))
        return SP_NO_TICK;
    *line = rest;
    return tick;
}

/* A field such as "T0 : ". */
static inline bool take_numbered(SpSpan *text, const char *letter, const char *after,
                                 uint64_t *number)
{
    SpSpan rest = *text;
    if (!sp_span_skip_prefix(&rest, letter) || !sp_parse_u64(take_digits(&rest), number) ||
        !sp_span_skip_prefix(&rest, after))
        return false;
    *text = rest;
    return true;
}

static bool take_name(SpSpan *text, SpSpan *name)
{
    *name = sp_span_take(text, ' ');
    name->length -= sp_span_ends_with(*name, ":");
    return name->length && (g_ascii_isalpha(name->data[0]) || name->data[0] == '_');
}

/* Moves `text` to the address, from just after a name. */
static bool take_context(SpSpan *text, SpExecLine *line)
{
    uint64_t number;
    take_numbered(text, "A", " ", &number);
    sp_span_skip_prefix(text, "+ "); /* M5's mark for an instruction that was not speculative */
    if (take_numbered(text, "T", SEPARATOR, &number))
        line->thread = (uint32_t)number;
    return sp_span_starts_with(*text, "0") || sp_span_starts_with(*text, "@");
}

void sp_exec_set_micro_op(SpOperation *operation, uint64_t number)
{
    operation->number = (uint16_t)number;
    if (number >= FIRST_ROM_MICRO_OP)
        operation->part = SP_PART_ROM;
    else
        operation->part = number ? SP_PART_LATER_MICRO : SP_PART_FIRST_MICRO;
}

/* A symbol can end in ".12" too, but an instruction's address is followed by three more spaces. */
static bool take_micro_op(SpSpan *address, SpOperation *operation)
{
    bool is_instruction = sp_span_ends_with(*address, "   ");
    *address = sp_span_trim(*address);
    if (is_instruction)
        return true;

    SpSpan digits = last_digits(*address);
    SpSpan before = {address->data, address->length - digits.length};
    before.length -= sp_span_ends_with(before, " ");
    uint64_t index;
    if (!sp_span_ends_with(before, ".") || !sp_parse_u64(digits, &index))
        return address->length && memchr(address->data, '@', address->length);
    address->length = before.length - 1;
    sp_exec_set_micro_op(operation, index);
    return true;
}

static bool parse_address(SpSpan address, SpExecLine *line)
{
    if (!take_micro_op(&address, &line->operation))
        return false;
    line->has_pc = !sp_span_starts_with(address, "@");
    if (line->has_pc && !sp_parse_hex(sp_span_take(&address, ' '), &line->pc))
        return false;
    if (address.length && !sp_span_skip_prefix(&address, "@"))
        return false;

    SpSpan digits = last_digits(address);
    SpSpan before = {address.data, address.length - digits.length};
    bool has_offset = sp_span_ends_with(before, "+") && sp_parse_u64(digits, &line->offset);
    line->symbol = has_offset ? (SpSpan){before.data, before.length - 1} : address;
    return true;
}

/* Takes the text before the next separator, which may have lost its last space at a line's end. */
static bool take_field(SpSpan *text, SpSpan *field)
{
    const char *end = sp_span_end(*text);
    for (const char *at = text->data; at < end && (at = memchr(at, ':', (size_t)(end - at)));
         at++) {
        if (at > text->data && at[-1] == ' ' && (at + 1 == end || at[1] == ' ')) {
            *field = sp_span_between(text->data, at - 1);
            *text = sp_span_skip(*text, MIN(field->length + strlen(SEPARATOR), text->length));
            return true;
        }
    }
    return false;
}

static void parse_class(SpSpan text, SpOperation *operation)
{
    for (SpSpan field; take_field(&text, &field);) {
        if (field.length == 0 || !g_ascii_isupper(field.data[0]))
            continue;
        operation->has_class = true;
        operation->loads = sp_span_ends_with(field, "MemRead") || sp_span_ends_with(field, "Load");
        operation->stores =
            sp_span_ends_with(field, "MemWrite") || sp_span_ends_with(field, "Store");
    }
}

/* An x86 micro-op is printed as "CALL_NEAR_I : st t7, ...". */
static bool take_x86_macro(SpSpan *disassembly, SpSpan *macro)
{
    SpSpan rest = sp_span_trim(*disassembly);
    if (!rest.length || !g_ascii_isupper(rest.data[0]))
        return false;
    *macro = sp_span_take(&rest, ' ');
    if (!sp_span_skip_prefix(&rest, ": "))
        return false;
    *disassembly = rest;
    return true;
}

void sp_exec_describe(SpSpan disassembly, SpOperation *operation)
{
    SpSpan macro;
    bool is_x86_micro_op =
        operation->part >= SP_PART_FIRST_MICRO && take_x86_macro(&disassembly, &macro);
    SpControl control = is_x86_micro_op ? (SpControl){sp_flow_of_x86_macro(macro), SP_ISA_X86}
                                        : sp_control_of(disassembly);
    operation->flow = (uint8_t)control.flow;
    operation->isa = (uint8_t)control.isa;
    operation->traits = sp_traits_of(disassembly);
    if (operation->has_class) {
        operation->traits.touches_memory = operation->loads || operation->stores;
        operation->traits.writes_memory = operation->stores;
    }
}

void sp_exec_parse_operation(SpSpan text, SpExecLine *line)
{
    SpOperation *operation = &line->operation;
    SpSpan rest = text;
    SpSpan macro;
    if (operation->part >= SP_PART_FIRST_MICRO)
        take_x86_macro(&rest, &macro);
    SpSpan field = rest;
    if (take_field(&rest, &field))
        parse_class(rest, operation);
    else if (operation->part == SP_PART_WHOLE)
        operation->part = SP_PART_MACRO;
    line->disassembly = sp_span_between(text.data, sp_span_end(field));
    sp_exec_describe(line->disassembly, operation);
}

bool sp_exec_may_be_line(SpSpan text)
{
    SpSpan name = sp_span_take(&text, ' ');
    if (text.length == 0)
        return false;
    char next = text.data[0];
    return next == 'A' || next == '+' || next == 'T' || next == '@' || g_ascii_isdigit(next) ||
           sp_span_starts_with(name, "Exec") || sp_span_starts_with(name, "CommitRate");
}

static bool parse_commit(SpSpan text, SpExecLine *line)
{
    uint64_t count;
    if (!sp_span_ends_with(line->cpu, COMMIT_STAGE) || !sp_parse_u64(sp_span_trim(text), &count) ||
        !g_ascii_isdigit(text.data[0]))
        return false;
    line->cpu.length -= strlen(COMMIT_STAGE);
    line->operation = (SpOperation){.kind = SP_LINE_COMMIT, .number = (uint16_t)count};
    return true;
}

bool sp_exec_parse_place(SpSpan *text, SpExecLine *line)
{
    *line = (SpExecLine){0};
    sp_span_skip_prefix(text, "CommitRate: ");
    if (!take_name(text, &line->cpu))
        return false;
    if (parse_commit(*text, line))
        return true;
    if (!take_context(text, line)) {
        bool was_flag = sp_span_starts_with(line->cpu, "Exec");
        if (!was_flag || !take_name(text, &line->cpu) || !take_context(text, line))
            return false;
    }
    SpSpan address;
    return take_field(text, &address) && parse_address(address, line);
}

bool sp_exec_parse_line(SpSpan text, SpExecLine *line)
{
    if (!sp_exec_parse_place(&text, line))
        return false;
    if (line->operation.kind == SP_LINE_EXEC)
        sp_exec_parse_operation(sp_span_take(&text, '='), line);
    return true;
}

/* No result has a colon in it, and every Exec line has one before them. */
static inline const char *find_result(const char *end, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = end - 1; *at != ':'; at--) {
        if (*at != '=')
            continue;
        size_t n_matched = 0;
        while (n_matched < length && *(at - 1 - n_matched) == name[length - 1 - n_matched])
            n_matched++;
        if (n_matched == length)
            return at + 1;
    }
    return NULL;
}

uint64_t sp_exec_sequence(const char *end)
{
    uint64_t number = 0;
    for (const char *at = find_result(end, "FetchSeq"); at && at < end && g_ascii_isdigit(*at);
         at++)
        number = number * 10 + (uint64_t)(*at - '0');
    return number;
}

uint64_t sp_exec_address(const char *end)
{
    uint64_t address;
    const char *start = find_result(end, " A");
    SpSpan rest = sp_span_between(start ? start : end, end);
    return sp_parse_hex(sp_span_take_word(&rest), &address) ? address : 0;
}

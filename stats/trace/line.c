#include "stats/trace/line.h"

#include <glib.h>

#include "util/number.h"

#define FIRST_ROM_MICRO_OP 32768
#define SEPARATOR " : "

static bool skip(SpSpan *text, const char *prefix)
{
    bool found = sp_span_starts_with(*text, prefix);
    if (found)
        *text = sp_span_skip(*text, strlen(prefix));
    return found;
}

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
    while (skip(&rest, " "))
        continue;
    uint64_t tick;
    if (!sp_parse_u64(take_digits(&rest), &tick) || !skip(&rest, ": "))
        return SP_NO_TICK;
    *line = rest;
    return tick;
}

/* A field such as "T0 : ". */
static bool take_numbered(SpSpan *text, const char *letter, const char *after, uint64_t *number)
{
    SpSpan rest = *text;
    if (!skip(&rest, letter) || !sp_parse_u64(take_digits(&rest), number) || !skip(&rest, after))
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
    skip(text, "+ "); /* M5's mark for an instruction that was not speculative */
    if (take_numbered(text, "T", SEPARATOR, &number))
        line->thread = (uint32_t)number;
    return sp_span_starts_with(*text, "0") || sp_span_starts_with(*text, "@");
}

/* A symbol can end in ".12" too, but an instruction's address is followed by three more spaces. */
static bool take_micro_op(SpSpan *address, uint8_t *part)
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
        return sp_span_find(*address, "@") != NULL;
    address->length = before.length - 1;
    if (index >= FIRST_ROM_MICRO_OP)
        *part = SP_PART_ROM;
    else
        *part = index ? SP_PART_LATER_MICRO : SP_PART_FIRST_MICRO;
    return true;
}

static bool parse_address(SpSpan address, SpExecLine *line)
{
    if (!take_micro_op(&address, &line->operation.part))
        return false;
    line->has_pc = !sp_span_starts_with(address, "@");
    if (line->has_pc && !sp_parse_hex(sp_span_take(&address, ' '), &line->pc))
        return false;
    if (address.length && !skip(&address, "@"))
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
    const char *end = sp_span_find(*text, SEPARATOR);
    if (!end && sp_span_ends_with(*text, " :"))
        end = sp_span_end(*text) - strlen(" :");
    if (!end)
        return false;
    *field = sp_span_between(text->data, end);
    *text = sp_span_skip(*text, MIN(field->length + strlen(SEPARATOR), text->length));
    return true;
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

static void parse_operation(SpSpan text, SpSpan results, SpOperation *operation)
{
    SpSpan disassembly = text;
    bool was_executed = take_field(&text, &disassembly);
    if (was_executed)
        parse_class(text, operation);
    else if (operation->part == SP_PART_WHOLE)
        operation->part = SP_PART_MACRO;

    SpSpan name = sp_span_trim(disassembly);
    bool is_x86_micro_op =
        operation->part >= SP_PART_FIRST_MICRO && name.length && g_ascii_isupper(name.data[0]);
    SpControl control = is_x86_micro_op ? (SpControl){sp_flow_of_x86_macro(name), SP_ISA_X86}
                                        : sp_control_of(disassembly);

    /* Mnemonics come first, as some versions flag every RISC-V jump as a call. */
    const char *flags = sp_span_find(results, " flags=(");
    operation->has_flags = flags != NULL;
    if (flags && control.isa == SP_ISA_OTHER && control.flow != SP_FLOW_SLEEP)
        control.flow = sp_flow_of_flags(sp_span_between(flags, sp_span_end(results)));
    operation->flow = (uint8_t)control.flow;
    operation->isa = (uint8_t)control.isa;
}

bool sp_exec_may_be_line(SpSpan text)
{
    SpSpan name = sp_span_take(&text, ' ');
    if (text.length == 0)
        return false;
    char next = text.data[0];
    return next == 'A' || next == '+' || next == 'T' || next == '0' || next == '@' ||
           sp_span_starts_with(name, "Exec");
}

bool sp_exec_parse_line(SpSpan text, SpExecLine *line)
{
    *line = (SpExecLine){0};
    if (!take_name(&text, &line->cpu))
        return false;
    if (!take_context(&text, line)) {
        bool was_flag = sp_span_starts_with(line->cpu, "Exec");
        if (!was_flag || !take_name(&text, &line->cpu) || !take_context(&text, line))
            return false;
    }
    SpSpan address;
    if (!take_field(&text, &address) || !parse_address(address, line))
        return false;

    SpSpan rest = text;
    parse_operation(sp_span_take(&rest, '='), text, &line->operation);
    return true;
}

#include "stats/trace/control.h"

#include <glib.h>

/* `list` has a space after each word. A word that ends in * is a prefix. */
static bool is_among(SpSpan word, const char *list)
{
    if (word.length == 0)
        return false;
    while (*list) {
        size_t length = 0;
        while (length < word.length && list[length] == word.data[length] && list[length] != ' ')
            length++;
        if (list[length] == '*' || (list[length] == ' ' && length == word.length))
            return true;
        for (list += length; *list++ != ' ';)
            continue;
    }
    return false;
}

static bool has_char(SpSpan text, char wanted)
{
    return text.length && memchr(text.data, wanted, text.length);
}

#define MAX_MNEMONIC_SIZE 16

/* gem5 capitalises some mnemonics, such as Arm's Blraa. */
static SpSpan in_lower_case(SpSpan word, char buffer[MAX_MNEMONIC_SIZE])
{
    size_t length = MIN(word.length, MAX_MNEMONIC_SIZE);
    for (size_t i = 0; i < length; i++)
        buffer[i] = g_ascii_tolower(word.data[i]);
    return (SpSpan){buffer, length};
}

static SpSpan take_operand(SpSpan *operands)
{
    return sp_span_trim(sp_span_take(operands, ','));
}

static SpFlow x86_flow(SpSpan mnemonic)
{
    if (is_among(mnemonic, "call* "))
        return SP_FLOW_CALL;
    if (is_among(mnemonic, "ret* "))
        return SP_FLOW_RETURN;
    if (is_among(mnemonic, "iret* sysret* sysexit* "))
        return SP_FLOW_TRAP_RETURN;
    if (is_among(mnemonic, "hlt mwait "))
        return SP_FLOW_SLEEP;
    if (is_among(mnemonic, "syscall sysenter int "))
        return SP_FLOW_SYSTEM_CALL;
    return is_among(mnemonic, "j* loop* ") ? SP_FLOW_JUMP : SP_FLOW_NEXT;
}

SpFlow sp_flow_of_x86_macro(SpSpan name)
{
    char buffer[MAX_MNEMONIC_SIZE];
    return x86_flow(in_lower_case(sp_span_take(&name, '_'), buffer));
}

/* A 32-bit Arm instruction whose first operand is the program counter. */
static SpFlow arm_write_to_pc(SpSpan mnemonic, SpSpan operands)
{
    if (is_among(mnemonic, "str* cmp* cmn* tst* teq* "))
        return SP_FLOW_NEXT;
    if (is_among(mnemonic, "subs* movs* "))
        return SP_FLOW_TRAP_RETURN;
    if (sp_span_find(mnemonic, "_uop") || is_among(take_operand(&operands), "lr r14 [sp* [r13* "))
        return SP_FLOW_RETURN;
    return SP_FLOW_JUMP;
}

/* Whether `mnemonic` is `stem`, perhaps with a condition as 32-bit Arm prints it. */
static bool is_form_of(SpSpan mnemonic, const char *stem)
{
    if (!sp_span_starts_with(mnemonic, stem))
        return false;
    SpSpan condition = sp_span_skip(mnemonic, strlen(stem));
    return condition.length == 0 ||
           is_among(condition, "eq ne cs cc hs lo mi pl vs vc hi ls ge lt gt le al ");
}

static SpFlow arm_flow(SpSpan mnemonic, SpSpan operands)
{
    if (sp_span_ends_with(mnemonic, ".w")) /* Thumb's wide form */
        mnemonic.length -= strlen(".w");

    if (is_form_of(mnemonic, "bl") || is_among(mnemonic, "blr* blx* "))
        return SP_FLOW_CALL;
    if (is_among(mnemonic, "svc* hvc* smc* "))
        return SP_FLOW_SYSTEM_CALL;
    if (is_among(mnemonic, "eret* rfe* uopset_uop* "))
        return SP_FLOW_TRAP_RETURN;

    /* gem5 doesn't list the registers of ldm, so any may return; one that doesn't falls through.
     * Before 2018 it didn't print the register of bx either. */
    SpSpan first = take_operand(&operands);
    if (is_among(mnemonic, "ret* ldm* pop* ") ||
        (is_among(mnemonic, "bx* ") && (first.length == 0 || is_among(first, "lr r14 "))))
        return SP_FLOW_RETURN;
    if (is_among(first, "pc r15 "))
        return arm_write_to_pc(mnemonic, operands);
    if (is_form_of(mnemonic, "b") ||
        is_among(mnemonic, "b.* bc.* br bra* bx* cbz cbnz tbz tbnz tbb* tbh* "))
        return SP_FLOW_JUMP;
    return SP_FLOW_NEXT;
}

/* Both "jalr zero, 0(ra)" and "jalr zero, ra, 0" are printed, depending on the version. */
static SpFlow riscv_flow(SpSpan mnemonic, SpSpan operands)
{
    SpSpan first = take_operand(&operands);
    SpSpan second = take_operand(&operands);
    if (is_among(mnemonic, "c_jal c_jalr "))
        return SP_FLOW_CALL;
    if (is_among(mnemonic, "jal jalr ") && is_among(first, "ra t0 "))
        return SP_FLOW_CALL;
    if (sp_span_is(mnemonic, "c_jr") && is_among(first, "ra t0 "))
        return SP_FLOW_RETURN;
    if (sp_span_is(mnemonic, "jalr") && is_among(second, "ra t0 0(ra) 0(t0) "))
        return SP_FLOW_RETURN;
    if (is_among(mnemonic, "cm_popret* cm.popret* "))
        return SP_FLOW_RETURN;
    if (is_among(mnemonic, "mret sret uret mnret "))
        return SP_FLOW_TRAP_RETURN;
    if (sp_span_is(mnemonic, "ecall"))
        return SP_FLOW_SYSTEM_CALL;
    bool jumps = is_among(mnemonic, "j* beq bne blt* bge* c_j* c_beqz c_bnez ");
    return jumps ? SP_FLOW_JUMP : SP_FLOW_NEXT;
}

/* MIPS shares many of its mnemonics and register names, so this asks for one that it lacks. */
static bool is_riscv(SpSpan mnemonic, SpSpan operands)
{
    if (is_among(mnemonic, "c_* cm_* cm.* auipc addiw ecall mret sret uret mnret "))
        return true;
    return is_among(mnemonic, "jal jalr ") && has_char(operands, ',') &&
           is_among(take_operand(&operands), "zero ra t0 t1 ");
}

SpControl sp_control_of(SpSpan disassembly)
{
    SpSpan operands = disassembly;
    char buffer[MAX_MNEMONIC_SIZE];
    SpSpan mnemonic = in_lower_case(sp_span_take_word(&operands), buffer);
    if (is_among(mnemonic, "wfi* wfe* hlt mwait quiesce* ") && !has_char(operands, '#') &&
        !sp_span_is(mnemonic, "quiescetime"))
        return (SpControl){SP_FLOW_SLEEP, SP_ISA_OTHER};
    if (sp_span_starts_with(operands, "\t"))
        return (SpControl){x86_flow(mnemonic), SP_ISA_X86};

    if (sp_span_starts_with(disassembly, "  ") || is_among(mnemonic, "ldm* rfe* ")) {
        SpFlow flow = arm_flow(mnemonic, operands);
        bool is_sure = flow != SP_FLOW_NEXT || has_char(operands, '#');
        return (SpControl){flow, is_sure ? SP_ISA_ARM : SP_ISA_OTHER};
    }
    SpFlow flow = riscv_flow(mnemonic, operands);
    if (is_riscv(mnemonic, operands))
        return (SpControl){flow, SP_ISA_RISCV};

    /* An editor may have taken the tab from the end of an x86 line. */
    return (SpControl){flow == SP_FLOW_NEXT ? x86_flow(mnemonic) : flow, SP_ISA_OTHER};
}

static SpTraits x86_traits(SpSpan mnemonic, SpSpan operands)
{
    bool has_address = has_char(operands, '[') && !is_among(mnemonic, "lea nop* hint_nop ");
    SpSpan first = take_operand(&operands);
    bool writes = has_address && has_char(first, '[') && !is_among(mnemonic, "cmp test bt ");
    return (SpTraits){
        .touches_memory = has_address || is_among(mnemonic, "push* pop* call* ret* leave "),
        .writes_memory = writes,
        .ends_with_access = writes || (has_address && sp_span_is(mnemonic, "mov")),
        .may_set_task = writes && sp_span_is(mnemonic, "mov") && sp_span_find(first, "GS:"),
    };
}

/* Also for x86's micro-ops, which are loads and stores too. */
static SpTraits risc_traits(SpSpan mnemonic, SpSpan operands)
{
    bool has_address = has_char(operands, '[') || has_char(operands, '(');
    bool is_named_access = is_among(mnemonic, "ld* st* ");
    bool touches = is_named_access || (has_address && !is_among(mnemonic, "jalr lea "));
    bool writes = touches && is_among(mnemonic, "s* c_s* fs* c_fs* ");
    SpSpan all = sp_span_trim(operands);
    SpSpan first = take_operand(&operands);
    return (SpTraits){
        .touches_memory = touches,
        .writes_memory = writes,
        .ends_with_access = touches && all.length == 0, /* ldp; the others update a register last */
        .may_set_task = (sp_span_is(mnemonic, "msr") && sp_span_is(first, "sp_el0")) ||
                        (sp_span_is(first, "tp") && !touches) ||
                        (writes && sp_span_find(all, "GS:")),
    };
}

SpTraits sp_traits_of(SpSpan disassembly)
{
    SpSpan operands = disassembly;
    char buffer[MAX_MNEMONIC_SIZE];
    SpSpan mnemonic = in_lower_case(sp_span_take_word(&operands), buffer);
    bool is_x86 = sp_span_starts_with(operands, "\t");
    SpTraits traits = is_x86 ? x86_traits(mnemonic, operands) : risc_traits(mnemonic, operands);
    traits.divides = sp_span_find(mnemonic, "div") || sp_span_find(mnemonic, "sqrt") ||
                     is_among(mnemonic, "rem* ");
    traits.takes_long = traits.divides || sp_span_find(mnemonic, "mul") ||
                        is_among(mnemonic, "f* v* madd* msub* mfence dmb* dsb* isb* stx* stlx* "
                                           "stul sc_* amo* msr mrs csr* svc ecall ");
    return traits;
}

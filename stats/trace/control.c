#include "stats/trace/control.h"

#include <glib.h>

/* `list` has a space after each word. A word that ends in * is a prefix. */
static bool is_among(SpSpan word, const char *list)
{
    if (word.length == 0)
        return false;
    for (const char *end; *list; list = end + 1) {
        end = strchr(list, ' ');
        if (*list != word.data[0])
            continue;
        bool is_prefix = end[-1] == '*';
        size_t length = (size_t)(end - list) - is_prefix;
        if ((is_prefix ? word.length >= length : word.length == length) &&
            memcmp(word.data, list, length) == 0)
            return true;
    }
    return false;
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
    return is_among(mnemonic, "j* loop* ") ? SP_FLOW_JUMP : SP_FLOW_NEXT;
}

SpFlow sp_flow_of_x86_macro(SpSpan name)
{
    char lower[sizeof "sysexit"];
    name = sp_span_take(&name, '_');
    size_t length = MIN(name.length, sizeof lower);
    for (size_t i = 0; i < length; i++)
        lower[i] = g_ascii_tolower(name.data[i]);
    return x86_flow((SpSpan){lower, length});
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

static SpFlow arm_flow(SpSpan mnemonic, SpSpan operands)
{
    if (sp_span_ends_with(mnemonic, ".w")) /* Thumb's wide form */
        mnemonic.length -= strlen(".w");

    /* ble, blt, blo and bls are b with a condition; bl with one has four letters. */
    if (is_among(mnemonic, "bl blr* blx* ") || (mnemonic.length == 4 && is_among(mnemonic, "bl* ")))
        return SP_FLOW_CALL;
    if (is_among(mnemonic, "eret* rfe* uopSet_uop* "))
        return SP_FLOW_TRAP_RETURN;

    /* gem5 doesn't list the registers of ldm, so any may return; one that doesn't falls through.
     * Before 2018 it didn't print the register of bx either. */
    SpSpan first = take_operand(&operands);
    if (is_among(mnemonic, "ret* ldm* pop* ") ||
        (is_among(mnemonic, "bx* ") && (first.length == 0 || is_among(first, "lr r14 "))))
        return SP_FLOW_RETURN;
    if (is_among(first, "pc r15 "))
        return arm_write_to_pc(mnemonic, operands);
    if (is_among(mnemonic, "b* cb* tb* ") && !is_among(mnemonic, "bi* bf* bti brk bsl tbl tbx "))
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
    return is_among(mnemonic, "j* b* c_j* c_b* ") ? SP_FLOW_JUMP : SP_FLOW_NEXT;
}

/* MIPS shares many of its mnemonics and register names, so this asks for one that it lacks. */
static bool is_riscv(SpSpan mnemonic, SpSpan operands)
{
    if (is_among(mnemonic, "c_* cm_* cm.* auipc addiw ecall mret sret uret mnret "))
        return true;
    return is_among(mnemonic, "jal jalr ") && sp_span_find(operands, ",") &&
           is_among(take_operand(&operands), "zero ra t0 t1 ");
}

SpControl sp_control_of(SpSpan disassembly)
{
    SpSpan operands = disassembly;
    SpSpan mnemonic = sp_span_take_word(&operands);
    if (is_among(mnemonic, "wfi* wfe* hlt mwait quiesce* ") && !sp_span_find(operands, "#") &&
        !is_among(mnemonic, "quiesceTime quiescetime "))
        return (SpControl){SP_FLOW_SLEEP, SP_ISA_OTHER};
    if (sp_span_starts_with(operands, "\t"))
        return (SpControl){x86_flow(mnemonic), SP_ISA_X86};

    if (sp_span_starts_with(disassembly, "  ") || is_among(mnemonic, "ld* rfe* ")) {
        SpFlow flow = arm_flow(mnemonic, operands);
        bool is_sure = flow != SP_FLOW_NEXT || sp_span_find(operands, "#");
        return (SpControl){flow, is_sure ? SP_ISA_ARM : SP_ISA_OTHER};
    }
    SpFlow flow = riscv_flow(mnemonic, operands);
    if (is_riscv(mnemonic, operands))
        return (SpControl){flow, SP_ISA_RISCV};

    /* An editor may have taken the tab from the end of an x86 line. */
    return (SpControl){flow == SP_FLOW_NEXT ? x86_flow(mnemonic) : flow, SP_ISA_OTHER};
}

SpFlow sp_flow_of_flags(SpSpan flags)
{
    if (sp_span_find(flags, "IsCall"))
        return SP_FLOW_CALL;
    if (sp_span_find(flags, "IsReturn"))
        return SP_FLOW_RETURN;
    return sp_span_find(flags, "IsControl") ? SP_FLOW_JUMP : SP_FLOW_NEXT;
}

/* What an instruction does, from gem5's disassembly of it. */
#pragma once

#include "util/span.h"

typedef enum {
    SP_FLOW_NEXT,
    SP_FLOW_SYSTEM_CALL, /* in syscall emulation it goes on to the next, perhaps after a long wait
                          */
    SP_FLOW_SLEEP,       /* stops the CPU until an interrupt */
    SP_FLOW_JUMP,        /* this and the next two may be conditional */
    SP_FLOW_CALL,
    SP_FLOW_RETURN,
    SP_FLOW_TRAP_RETURN, /* from an interrupt, fault or system call */
} SpFlow;

typedef enum {
    SP_ISA_OTHER, /* or one that this instruction doesn't give away */
    SP_ISA_X86,
    SP_ISA_ARM,
    SP_ISA_RISCV,
} SpIsa;

typedef struct {
    SpFlow flow;
    SpIsa isa;
} SpControl;

/* `disassembly` keeps its leading blanks, which differ between instruction sets. */
SpControl sp_control_of(SpSpan disassembly);

/* For an x86 micro-op, from the name of its instruction, such as CALL_NEAR_I. */
SpFlow sp_flow_of_x86_macro(SpSpan name);

typedef struct {
    bool touches_memory;
    bool writes_memory;
    bool ends_with_access; /* if it has micro-ops, the last of them is the load or store */
    bool divides;
    bool
        takes_long; /* more than a cycle, even without a miss: also a multiplication or a barrier */
    bool may_set_task; /* writes the place where Linux keeps the running task */
} SpTraits;

/* For an x86 micro-op, `disassembly` is what follows the name of its instruction. */
SpTraits sp_traits_of(SpSpan disassembly);

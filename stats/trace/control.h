/* What an instruction does to the flow of control, from gem5's disassembly of it. */
#pragma once

#include "util/span.h"

typedef enum {
    SP_FLOW_NEXT,
    SP_FLOW_SLEEP, /* stops the CPU until an interrupt */
    SP_FLOW_JUMP,  /* this and the next two may be conditional */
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

/* From the list that ExecFlags prints. */
SpFlow sp_flow_of_flags(SpSpan flags);

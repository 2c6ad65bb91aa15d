/* The functions of Linux that do to stacks and tasks what no mnemonic shows. */
#pragma once

#include "util/span.h"

typedef enum {
    SP_ROLE_NONE,
    SP_ROLE_VECTORS,      /* Arm's table of entries, 128 bytes each; the second half is for users */
    SP_ROLE_STUBS,        /* x86's table of entries, which each jump to a common one */
    SP_ROLE_ENTRY,        /* where a trap begins */
    SP_ROLE_SYSTEM_CALL,  /* the same, but only ever from user mode */
    SP_ROLE_EXIT,         /* ends a trap, with interrupts off */
    SP_ROLE_SWITCH,       /* stores the old task's registers, and loads the new one's */
    SP_ROLE_SWITCH_TO,    /* the same on RISC-V; elsewhere it is the C half of a switch */
    SP_ROLE_FIRST_RUN,    /* where a new task begins */
    SP_ROLE_COPIES_STACK, /* a fork, whose child has the parent's callers */
    SP_ROLE_EXEC,
    SP_ROLE_LAST_RUN, /* the task never runs again after its next switch */
} SpRole;

SpRole sp_linux_role(SpSpan function);

/* One line of a gem5 Exec trace:
 *
 *     [tick: ][flag: ]cpu[:] [A0 ][T0 : ][0xPC][ @symbol[+offset]][.micro] : disassembly[ : ...]
 *
 * This is the plain parser, which the faster scanners must agree with. */
#pragma once

#include <stdint.h>

#include "stats/trace/control.h"

#define SP_NO_TICK UINT64_MAX

typedef enum {
    SP_PART_WHOLE, /* an instruction that has no micro-ops */
    SP_PART_MACRO, /* one that has them, whether or not they are printed */
    SP_PART_FIRST_MICRO,
    SP_PART_LATER_MICRO,
    SP_PART_ROM, /* x86 microcode that enters an interrupt handler */
} SpPart;

typedef struct {
    uint8_t part; /* SpPart */
    uint8_t flow; /* SpFlow */
    uint8_t isa;  /* SpIsa */
    bool has_flags;
    bool has_class;
    bool loads;
    bool stores;
} SpOperation;

/* Borrows from the line. */
typedef struct {
    SpOperation operation;
    bool has_pc;
    uint32_t thread;
    uint64_t pc;
    uint64_t offset;
    SpSpan cpu;
    SpSpan symbol; /* may be empty */
} SpExecLine;

/* Moves `line` past its tick; without one, leaves it alone and returns SP_NO_TICK. */
uint64_t sp_exec_take_tick(SpSpan *line);

/* False for most other output, at a glance; never for a line that sp_exec_parse_line() takes. */
bool sp_exec_may_be_line(SpSpan text);

/* Parses what follows the tick; false if the line is other output. Nothing that varies between
 * runs of one instruction comes before the first '=', and only its flags are read after that. */
bool sp_exec_parse_line(SpSpan text, SpExecLine *line);

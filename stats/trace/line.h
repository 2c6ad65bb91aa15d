/* The lines of a gem5 trace. Those of Exec are
 *
 *     [tick: ][flag: ]cpu[:] [A0 ][T0 : ][0xPC][ @symbol[+offset]][.micro] : disassembly[ : ...]
 *
 * and those of CommitRate are `tick: [flag: ]cpu.commit: count`. This is the plain parser, which
 * the faster scanners must agree with. */
#pragma once

#include <stdint.h>

#include "stats/trace/control.h"

#define SP_NO_TICK UINT64_MAX

typedef enum {
    SP_LINE_EXEC,
    SP_LINE_COMMIT,
    SP_LINE_FETCH, /* this and the next two are of O3PipeView */
    SP_LINE_DISPATCH,
    SP_LINE_RETIRE,
} SpLineKind;

typedef enum {
    SP_PART_WHOLE, /* an instruction that has no micro-ops */
    SP_PART_MACRO, /* one that has them, whether or not they are printed */
    SP_PART_FIRST_MICRO,
    SP_PART_LATER_MICRO,
    SP_PART_ROM, /* x86 microcode that enters an interrupt handler */
} SpPart;

typedef struct {
    uint16_t number; /* of the micro-op, or how many a commit line counts */
    uint8_t kind;    /* SpLineKind */
    uint8_t part;    /* SpPart */
    uint8_t flow;    /* SpFlow */
    uint8_t isa;     /* SpIsa */
    bool has_class;
    bool loads;
    bool stores;
    SpTraits traits;
} SpOperation;

/* Borrows from the line. */
typedef struct {
    SpOperation operation;
    bool has_pc;
    uint32_t thread;
    uint64_t pc;
    uint64_t offset;
    SpSpan cpu;    /* empty for O3PipeView */
    SpSpan symbol; /* may be empty */
    SpSpan disassembly;
} SpExecLine;

/* Moves `line` past its tick; without one, leaves it alone and returns SP_NO_TICK. */
uint64_t sp_exec_take_tick(SpSpan *line);

/* False for most other output, at a glance; never for a line that sp_exec_parse_line() takes. */
bool sp_exec_may_be_line(SpSpan text);

/* Parses what follows the tick; false if the line is other output. It reads nothing that varies
 * between runs of one instruction, as all of that follows the first '='. */
bool sp_exec_parse_line(SpSpan text, SpExecLine *line);

/* Its two halves. The first leaves `text` at the disassembly; the second takes that up to any '=',
 * and is only for an Exec line. */
bool sp_exec_parse_place(SpSpan *text, SpExecLine *line);
void sp_exec_parse_operation(SpSpan text, SpExecLine *line);

void sp_exec_set_micro_op(SpOperation *operation, uint64_t number);

/* Fills in what an instruction or micro-op does, once `operation->part` is known. */
void sp_exec_describe(SpSpan disassembly, SpOperation *operation);

/* These look back from the `end` of an Exec line for one of its results, and give 0 without it. */
uint64_t sp_exec_sequence(const char *end);
uint64_t sp_exec_address(const char *end);

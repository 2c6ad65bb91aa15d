/* Which function and source line an address of a gem5 trace is in, by the trace's own symbols and
 * by any ELF files. */
#pragma once

#include "stats/format/elf/symbols.h"
#include "stats/format/format.h"
#include "stats/trace/line.h"
#include "stats/trace/linux_roles.h"

#define SP_MAX_THUMB_SIZE 4
#define SP_MAX_UNTRACED_PROLOGUE 32 /* bytes, which some choices of flags leave out */

/* Functions that every trace has numbers for. Many pieces of code go by each of the first four. */
enum {
    SP_FUNCTION_UNKNOWN,
    SP_FUNCTION_KERNEL,   /* unnamed, in the kernel's half of the address space */
    SP_FUNCTION_FIRMWARE, /* unnamed, at an address of firmware */
    SP_FUNCTION_PLT,
    SP_FUNCTION_IDLE,
    SP_FUNCTION_UNRESOLVED,
    SP_FUNCTION_INIT,
    SP_FUNCTION_START,
    SP_FUNCTION_UNWIND_RESUME,
    SP_FUNCTION_END_CLEANUP,
};

static inline bool sp_function_is_unnamed(SpSymbolId function)
{
    return function <= SP_FUNCTION_FIRMWARE;
}

static inline bool sp_function_is_anonymous(SpSymbolId function)
{
    return function <= SP_FUNCTION_PLT;
}

/* Where RISC-V machines load their machine-mode code. */
static inline bool sp_is_firmware_address(uint64_t pc)
{
    return pc >= 0x80000000 && pc < 0x80200000;
}

typedef enum {
    SP_SPACE_UNKNOWN,
    SP_SPACE_USER,
    SP_SPACE_KERNEL, /* the upper half of a 64-bit address space */
} SpSpace;

typedef struct {
    uint64_t pc;    /* made up, but true within the function, if the trace has only symbols */
    uint64_t start; /* of the symbol */
    SpSymbolId function;
    uint32_t row; /* of `instructions`, or SP_NO_INDEX */
    bool is_entry;
    bool may_be_thumb; /* named by the trace alone, at an odd offset */
    bool may_be_init;  /* stubs print as _init+N, and so does _init itself */
    bool has_faulted;  /* a user's instruction that was printed as the kernel's */
    uint8_t space;     /* SpSpace */
    uint8_t role;      /* SpRole */
} SpPlace;

typedef struct {
    SpSymbolId whole; /* f for f.cold, else the function itself */
    bool is_roi;
    bool is_users;
    uint8_t role; /* SpRole, if it turns out to be the kernel's */
} SpFunction;

typedef struct {
    SpSymbols symbols;
    GArray *functions;               /* of SpFunction, by symbol */
    SpInstructionCosts instructions; /* the rows only */

    const SpReadOptions *options;
    SpElfSymbols *elf;       /* NULL without binaries */
    SpStrings printed;       /* symbols that came without an address */
    SpSymbolId last_printed; /* most lines have the symbol of the one before */
    SpSpace last_space;
    bool has_kernel; /* an instruction has run in its half of the address space */
    bool elf_was_used;
    char *misplaced;        /* the first symbol that the binaries have elsewhere */
    uint64_t n_calls;       /* of named functions */
    uint64_t n_stray_calls; /* those that land in mid-function */
} SpCodeMap;

/* Borrows `options`. Clear `code` even if this fails. */
bool sp_code_map_init(SpCodeMap *code, const SpReadOptions *options, GError **error);
void sp_code_map_clear(SpCodeMap *code);

SpPlace sp_code_map_find(SpCodeMap *code, const SpExecLine *printed);

/* A Thumb function's symbol lies one byte past its start, so gem5 prints the first instruction
 * under the symbol before. This corrects `place` if the `next` instruction shows that it was one.
 */
void sp_mend_thumb_entry(SpCodeMap *code, SpPlace *place, const SpPlace *next);

/* Gives an instruction that was printed without its symbol to the function of its `neighbour`. */
void sp_code_map_move(SpCodeMap *code, SpPlace *place, const SpPlace *neighbour);

/* What a profile calls the function. Unnamed code is `user` where there is a kernel too. */
const char *sp_code_map_name(const SpCodeMap *code, SpSymbolId function);

static inline const SpFunction *sp_code_map_function(const SpCodeMap *code, SpSymbolId function)
{
    return &g_array_index(code->functions, SpFunction, function);
}

/* Counts a call of another function, as evidence for sp_code_map_check_binaries(). */
void sp_code_map_note_call(SpCodeMap *code, const SpPlace *target);

/* Warns if the binaries don't seem to be those that ran. */
void sp_code_map_check_binaries(const SpCodeMap *code, const char *path, SpNotes *notes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpCodeMap, sp_code_map_clear)

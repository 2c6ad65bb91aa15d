/* The functions of one profile, numbered from 0. A function is its name, file and line. */
#pragma once

#include "util/intern.h"

typedef uint32_t SpSymbolId;

#define SP_NO_SYMBOL SP_NO_INDEX

/* What every reader calls code that has no name. */
#define SP_UNKNOWN_SYMBOL "unknown"

/* Time that an O3 trace without commit times can't place. */
#define SP_UNRESOLVED_SYMBOL "unresolved"

/* Time when a trace was switched off. It is reported beside the functions, and is none. */
#define SP_UNTRACED_SYMBOL "untraced"

/* The file of a frame that is no function, but the command that perf sampled. */
#define SP_COMMAND_FILE "command"

/* On a whole machine: what user code without a name is called, and the file of that with one. */
#define SP_USER_CODE "user"

/* Starts zeroed. */
typedef struct {
    SpStrings keys; /* "name", or "name\0file\0line" */
    bool has_files;
    GHashTable *labels; /* id → label, for names that several functions share */
} SpSymbols;

static inline SpSymbolId sp_symbols_add(SpSymbols *symbols, SpSpan name)
{
    return sp_strings_add(&symbols->keys, name.length ? name : sp_span_of(SP_UNKNOWN_SYMBOL));
}

/* `file` may be empty and `line` 0. */
SpSymbolId sp_symbols_add_at(SpSymbols *symbols, SpSpan name, SpSpan file, uint32_t line);

/* Adds a symbol of another table, under `name` if that isn't NULL. */
SpSymbolId sp_symbols_copy(SpSymbols *symbols, const SpSymbols *from, SpSymbolId id,
                           const char *name);

static inline uint32_t sp_symbols_count(const SpSymbols *symbols)
{
    return symbols->keys.count;
}

static inline const char *sp_symbols_name(const SpSymbols *symbols, SpSymbolId id)
{
    return sp_strings_text(&symbols->keys, id);
}

/* "" and 0 where unknown. */
const char *sp_symbols_file(const SpSymbols *symbols, SpSymbolId id);
uint32_t sp_symbols_line(const SpSymbols *symbols, SpSymbolId id);

/* What to show: the name, or "name (file:line)" where several functions share it. */
const char *sp_symbols_label(const SpSymbols *symbols, SpSymbolId id);

/* Works out the labels; sp_profile_finish() calls it. */
void sp_symbols_assign_labels(SpSymbols *symbols);

void sp_symbols_clear(SpSymbols *symbols);

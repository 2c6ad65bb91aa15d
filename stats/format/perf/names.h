/* Turns the text of a frame into symbols. Frames recur but for their addresses and offsets, so what
 * each gave is remembered. The text must be followed by SP_INPUT_PADDING readable bytes. */
#pragma once

#include "stats/format/perf/line.h"
#include "stats/profile/symbols.h"

/* Start it zeroed but for `symbols`, which it borrows. */
typedef struct {
    SpSymbols *symbols;
    SpStrings keys;
    SpSymbolId *key_symbols; /* by key */
    size_t bytes;
} SpPerfNames;

/* A sample's frames, innermost first. Starts zeroed; free `items` at the end. */
typedef struct {
    SpSymbolId *items;
    size_t count;
    size_t capacity;
} SpPerfStack;

static inline void sp_perf_stack_push(SpPerfStack *stack, SpSymbolId symbol)
{
    if (G_UNLIKELY(stack->count == stack->capacity)) {
        stack->capacity = stack->capacity * 2 + 1;
        stack->items = g_renew(SpSymbolId, stack->items, stack->capacity);
    }
    stack->items[stack->count++] = symbol;
}

/* Pushes the function of a frame, or several if some were inlined. False if it is no frame. */
bool sp_perf_push_frame(SpPerfNames *names, SpSpan text, SpPerfStack *stack);

/* The function, if a frame like this came not long ago; else SP_NO_SYMBOL. */
SpSymbolId sp_perf_known_frame(const SpPerfNames *names, SpSpan text);

/* "cycles:u" for "cpu_atom/cycles/u", since a machine with unlike cores names an event once for
 * each kind. NULL for any other event. The caller frees it. */
char *sp_perf_event_of_any_core(SpSpan event);

void sp_perf_names_clear(SpPerfNames *names);

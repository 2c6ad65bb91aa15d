/* Gives each distinct string one copy and a small number, counting from 0 in order of arrival. */
#pragma once

#include "util/int_map.h"
#include "util/span.h"

typedef struct {
    const char *text; /* ends with NUL, and never moves */
    uint32_t length;
    uint32_t hash;
} SpInterned;

/* Starts zeroed. */
typedef struct {
    SpInterned *items;
    uint32_t count;
    size_t n_bytes; /* of all the texts */

    uint32_t *slots; /* id + 1, or 0 */
    uint32_t capacity;
    GSList *chunks;
    char *spare;
    size_t n_spare;
} SpStrings;

uint32_t sp_strings_add(SpStrings *strings, SpSpan text);

/* The same for a string of another table, which needs no hashing again. */
uint32_t sp_strings_add_interned(SpStrings *strings, const SpInterned *item);

/* The id of `text`, or SP_NO_INDEX. */
uint32_t sp_strings_find(const SpStrings *strings, SpSpan text);

static inline const char *sp_strings_text(const SpStrings *strings, uint32_t id)
{
    return strings->items[id].text;
}

/* The table's own copy of `text`. */
static inline const char *sp_strings_keep(SpStrings *strings, SpSpan text)
{
    uint32_t id = sp_strings_add(strings, text);
    return sp_strings_text(strings, id);
}

void sp_strings_clear(SpStrings *strings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpStrings, sp_strings_clear)

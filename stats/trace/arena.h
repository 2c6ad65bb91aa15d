/* Memory that is handed out in small pieces, and given back all at once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Readable bytes that follow every piece, for vector loads. */
#define SP_ARENA_PADDING 128

/* Starts zeroed. */
typedef struct {
    char *spare;
    size_t n_spare;
    size_t size; /* of the chunks in use */
    GArray *chunks;
    guint n_used;
} SpArena;

void sp_arena_grow(SpArena *arena, size_t least);

/* The piece is not zeroed. */
static inline void *sp_arena_allocate(SpArena *arena, size_t size)
{
    size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (G_UNLIKELY(arena->n_spare < size))
        sp_arena_grow(arena, size);
    arena->n_spare -= size;
    arena->spare += size;
    return arena->spare - size;
}

/* Takes all pieces back, and keeps the memory for the next ones. */
void sp_arena_reset(SpArena *arena);

void sp_arena_clear(SpArena *arena);

#include "stats/trace/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

#define FIRST_CHUNK_SIZE ((size_t)64 << 10)
#define HUGE_PAGE_SIZE ((size_t)2 << 20)

typedef struct {
    char *memory;
    size_t size;
} Chunk;

/* A varied trace fills tens of megabytes, where the faults of small pages cost more than parsing.
 */
static Chunk new_chunk(size_t size)
{
    if (size < HUGE_PAGE_SIZE)
        return (Chunk){g_malloc0(size), size};
    size = (size + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    char *memory = aligned_alloc(HUGE_PAGE_SIZE, size);
    if (!memory)
        g_error("out of memory");
    madvise(memory, size, MADV_HUGEPAGE);
    return (Chunk){memory, size};
}

void sp_arena_grow(SpArena *arena, size_t least)
{
    if (!arena->chunks)
        arena->chunks = g_array_new(false, false, sizeof(Chunk));
    GArray *chunks = arena->chunks;
    size_t needed = least + SP_ARENA_PADDING;
    if (arena->n_used == chunks->len || g_array_index(chunks, Chunk, arena->n_used).size < needed) {
        Chunk fresh =
            new_chunk(MAX(needed, CLAMP(arena->size * 3, FIRST_CHUNK_SIZE, HUGE_PAGE_SIZE)));
        g_array_insert_val(chunks, arena->n_used, fresh);
    }
    Chunk chunk = g_array_index(chunks, Chunk, arena->n_used++);
    arena->spare = chunk.memory;
    arena->n_spare = chunk.size - SP_ARENA_PADDING;
    arena->size += chunk.size;
}

void sp_arena_reset(SpArena *arena)
{
    *arena = (SpArena){.chunks = arena->chunks};
}

void sp_arena_clear(SpArena *arena)
{
    for (guint i = 0; arena->chunks && i < arena->chunks->len; i++)
        free(g_array_index(arena->chunks, Chunk, i).memory);
    g_clear_pointer(&arena->chunks, g_array_unref);
    *arena = (SpArena){0};
}

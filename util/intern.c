#include "util/intern.h"

#include "util/hash.h"

#define FIRST_CAPACITY 16
#define MAX_CHUNK_SIZE 8192
#define USUAL_STRING_SIZE 16
#define SLOTS_PER_ITEM 4

static inline uint32_t *probe(const SpStrings *strings, SpSpan text, uint32_t hash)
{
    size_t mask = (size_t)strings->capacity * SLOTS_PER_ITEM - 1;
    size_t at = hash & mask;
    for (; strings->slots[at]; at = (at + 1) & mask) {
        const SpInterned *item = &strings->items[strings->slots[at] - 1];
        if (item->hash == hash && sp_span_equal((SpSpan){item->text, item->length}, text))
            break;
    }
    return &strings->slots[at];
}

static void grow(SpStrings *strings)
{
    strings->capacity = MAX(strings->capacity * 2, FIRST_CAPACITY);
    strings->items = g_renew(SpInterned, strings->items, strings->capacity);
    g_free(strings->slots);
    strings->slots = g_new0(uint32_t, (size_t)strings->capacity * SLOTS_PER_ITEM);
    for (uint32_t id = 0; id < strings->count; id++) {
        const SpInterned *item = &strings->items[id];
        *probe(strings, (SpSpan){item->text, item->length}, item->hash) = id + 1;
    }
}

static const char *store(SpStrings *strings, SpSpan text)
{
    size_t size = text.length + 1;
    if (size > strings->n_spare) {
        strings->n_spare =
            MAX(size, MIN((size_t)strings->capacity * USUAL_STRING_SIZE, MAX_CHUNK_SIZE));
        strings->spare = g_malloc(strings->n_spare);
        strings->chunks = g_slist_prepend(strings->chunks, strings->spare);
    }
    char *copy = strings->spare;
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    strings->spare += size;
    strings->n_spare -= size;
    strings->n_bytes += size;
    return copy;
}

static uint32_t add_hashed(SpStrings *strings, SpSpan text, uint32_t hash)
{
    if (strings->count == strings->capacity)
        grow(strings);
    uint32_t *slot = probe(strings, text, hash);
    if (!*slot) {
        const char *copy = store(strings, text);
        strings->items[strings->count++] = (SpInterned){copy, (uint32_t)text.length, hash};
        *slot = strings->count;
    }
    return *slot - 1;
}

uint32_t sp_strings_add(SpStrings *strings, SpSpan text)
{
    return add_hashed(strings, text, (uint32_t)sp_hash_span(text));
}

uint32_t sp_strings_add_interned(SpStrings *strings, const SpInterned *item)
{
    return add_hashed(strings, (SpSpan){item->text, item->length}, item->hash);
}

uint32_t sp_strings_find(const SpStrings *strings, SpSpan text)
{
    if (strings->count == 0)
        return SP_NO_INDEX;
    return *probe(strings, text, (uint32_t)sp_hash_span(text)) - 1;
}

void sp_strings_clear(SpStrings *strings)
{
    g_free(strings->items);
    g_free(strings->slots);
    g_slist_free_full(strings->chunks, g_free);
    *strings = (SpStrings){0};
}

#include "stats/trace/site_cache.h"

#include "util/hash.h"

#define CHUNK_SIZE (64 * 1024)

typedef struct {
    char *spare;
    size_t n_spare;
} Arena;

/* Scanners write to lines while the replay reads sites, so the two never share a cache line. */
struct SpSiteCache {
    Arena line_arena;
    Arena site_arena;
    Arena parsed_arena;
    GPtrArray *chunks;
    size_t size;

    GPtrArray *lines;
    SpIntMap index; /* hash of the key → line */
    SpKnownLine *start;

    SpSite dispatch;
    SpSite retirement;
    GString *fetch_key;
};

static void *allocate(SpSiteCache *cache, Arena *arena, size_t size)
{
    size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (arena->n_spare < size) {
        arena->n_spare = MAX(size, CHUNK_SIZE);
        arena->spare = g_malloc0(arena->n_spare + SP_KEY_PADDING);
        g_ptr_array_add(cache->chunks, arena->spare);
    }
    cache->size += size;
    arena->n_spare -= size;
    arena->spare += size;
    return arena->spare - size;
}

static SpKnownLine *new_line(SpSiteCache *cache, SpSpan key)
{
    SpKnownLine *line = allocate(cache, &cache->line_arena, sizeof *line + key.length);
    line->followers[0] = line->followers[1] = cache->start ? cache->start : line;
    line->length = (uint32_t)key.length;
    memcpy(line->key, key.data, key.length);
    return line;
}

SpSiteCache *sp_site_cache_new(void)
{
    SpSiteCache *cache = g_new0(SpSiteCache, 1);
    cache->chunks = g_ptr_array_new_with_free_func(g_free);
    cache->lines = g_ptr_array_new();
    cache->start = new_line(cache, sp_span_of("\n")); /* an empty line, which has no site */
    cache->dispatch.operation.kind = SP_LINE_DISPATCH;
    cache->retirement.operation.kind = SP_LINE_RETIRE;
    cache->fetch_key = g_string_new(NULL);
    return cache;
}

void sp_site_cache_free(SpSiteCache *cache)
{
    if (!cache)
        return;
    g_ptr_array_unref(cache->chunks);
    g_ptr_array_unref(cache->lines);
    sp_int_map_clear(&cache->index);
    g_string_free(cache->fetch_key, true);
    g_free(cache);
}

size_t sp_site_cache_size(const SpSiteCache *cache)
{
    return cache->size + cache->index.capacity * sizeof(SpIntMapSlot);
}

SpKnownLine *sp_site_cache_start(SpSiteCache *cache)
{
    return cache->start;
}

SpSite *sp_site_cache_add_site(SpSiteCache *cache, const SpExecLine *line)
{
    SpSite *site = allocate(cache, &cache->site_arena, sizeof *site);
    SpExecLine *copy = allocate(cache, &cache->parsed_arena, sizeof *copy);
    *copy = *line;
    site->operation = line->operation;
    site->line = copy;
    return site;
}

/* Makes a part of `text` point into its copy. */
static void rebase(SpSpan *part, SpSpan text, const char *copy)
{
    if (part->data)
        part->data = copy + (part->data - text.data);
}

static SpKnownLine *add_line(SpSiteCache *cache, SpSpan key, SpExecLine parsed)
{
    SpKnownLine *line = new_line(cache, key);
    rebase(&parsed.cpu, key, line->key);
    rebase(&parsed.symbol, key, line->key);
    rebase(&parsed.disassembly, key, line->key);
    line->site = sp_site_cache_add_site(cache, &parsed);
    return line;
}

static SpKnownLine *look_up(const SpSiteCache *cache, SpSpan key, uint64_t hash)
{
    uint32_t index = sp_int_map_find(&cache->index, hash);
    SpKnownLine *line = index == SP_NO_INDEX ? NULL : cache->lines->pdata[index];
    return line && sp_span_equal(key, (SpSpan){line->key, line->length}) ? line : NULL;
}

static SpKnownLine *remember(SpSiteCache *cache, SpKnownLine *line, uint64_t hash)
{
    sp_int_map_add(&cache->index, hash, cache->lines->len);
    g_ptr_array_add(cache->lines, line);
    return line;
}

SpKnownLine *sp_site_cache_find(SpSiteCache *cache, SpSpan text)
{
    if (!sp_exec_may_be_line(text))
        return NULL;
    const char *equals = memchr(text.data, '=', text.length);
    SpSpan key = equals ? sp_span_between(text.data, equals + 1) : text;
    uint64_t hash = sp_hash_span(key);
    SpKnownLine *line = look_up(cache, key, hash);
    if (line)
        return line;

    SpSpan rest = text;
    SpExecLine parsed;
    if (!sp_exec_parse_line(sp_span_take_line(&rest), &parsed))
        return NULL;
    if (parsed.disassembly.data >= sp_span_end(key)) /* a name has '=' in it */
        return add_line(cache, text, parsed);
    return remember(cache, add_line(cache, key, parsed), hash);
}

/* The key leaves out the numbers that differ each time. */
static SpSite *find_fetch(SpSiteCache *cache, SpPipeLine fetch)
{
    GString *text =
        g_string_set_size(cache->fetch_key, fetch.place.length + fetch.disassembly.length);
    memcpy(text->str, fetch.place.data, fetch.place.length);
    memcpy(text->str + fetch.place.length, fetch.disassembly.data, fetch.disassembly.length);
    SpSpan key = {text->str, text->len};
    uint64_t hash = ~sp_hash_span(key);
    const SpKnownLine *line = look_up(cache, key, hash);
    if (line)
        return line->site;

    fetch.disassembly.data = text->str + fetch.place.length;
    SpExecLine parsed;
    if (!sp_pipe_line_describe(&fetch, &parsed))
        return NULL;
    return remember(cache, add_line(cache, key, parsed), hash)->site;
}

SpSite *sp_site_cache_find_stage(SpSiteCache *cache, const SpPipeLine *line)
{
    if (line->kind == SP_LINE_FETCH)
        return find_fetch(cache, *line);
    return line->kind == SP_LINE_DISPATCH ? &cache->dispatch : &cache->retirement;
}

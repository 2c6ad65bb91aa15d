#include "stats/trace/site_cache.h"

#include "stats/trace/operation_memo.h"
#include "util/hash.h"

#define FIRST_CAPACITY 1024

/* How many times its size a cache may take, if one lookup in so many finds an old line. */
#define MOST_GROWTH 8
#define LEAST_HITS 8

/* Small, as most lookups in a varied trace are for new lines, and wait for memory here. */
typedef struct {
    uint32_t hash;
    uint32_t number; /* of the line in `known`; 0 marks a free slot */
} Slot;

/* Scanners write to lines while the replay reads sites, so the two never share a cache line. */
struct SpSiteCache {
    SpArena lines;
    SpArena sites;
    Slot *slots;
    size_t capacity;
    GPtrArray *known;
    size_t n_hits;
    SpKnownLine *start;
    SpOperationMemo *operations; /* NULL until it is needed; it outlasts resets */

    SpSite dispatch;
    SpSite retirement;
    GString *fetch_key;
};

static SpKnownLine *new_line(SpSiteCache *cache, SpSpan key, SpSite *site)
{
    SpKnownLine *line = sp_arena_allocate(&cache->lines, sizeof *line + key.length);
    SpKnownLine *start = cache->start ? cache->start : line;
    *line = (SpKnownLine){{start, start}, site, (uint32_t)key.length, 1, false};
    memcpy(line->key, key.data, key.length);
    return line;
}

void sp_site_cache_reset(SpSiteCache *cache)
{
    sp_arena_reset(&cache->lines);
    sp_arena_reset(&cache->sites);
    memset(cache->slots, 0, cache->capacity * sizeof *cache->slots);
    g_ptr_array_set_size(cache->known, 1);
    cache->n_hits = 0;
    cache->start = NULL;
    cache->start = new_line(cache, sp_span_of("\n"), NULL); /* an empty line */
}

SpSiteCache *sp_site_cache_new(void)
{
    SpSiteCache *cache = g_new0(SpSiteCache, 1);
    cache->capacity = FIRST_CAPACITY;
    cache->slots = g_new(Slot, cache->capacity);
    cache->known = g_ptr_array_new();
    cache->dispatch.operation.kind = SP_LINE_DISPATCH;
    cache->retirement.operation.kind = SP_LINE_RETIRE;
    cache->fetch_key = g_string_new(NULL);
    sp_site_cache_reset(cache);
    return cache;
}

void sp_site_cache_free(SpSiteCache *cache)
{
    if (!cache)
        return;
    sp_arena_clear(&cache->lines);
    sp_arena_clear(&cache->sites);
    g_free(cache->slots);
    g_ptr_array_unref(cache->known);
    g_free(cache->operations);
    g_string_free(cache->fetch_key, true);
    g_free(cache);
}

bool sp_site_cache_is_full(const SpSiteCache *cache, size_t size)
{
    size_t used =
        cache->lines.size - cache->lines.n_spare + cache->sites.size - cache->sites.n_spare;
    bool is_useful = cache->n_hits * LEAST_HITS > cache->known->len;
    return used / (is_useful ? MOST_GROWTH : 1) > size;
}

SpKnownLine *sp_site_cache_start(SpSiteCache *cache)
{
    return cache->start;
}

SpSite *sp_site_cache_add_site(SpSiteCache *cache, const SpExecLine *line, SpArena *scratch)
{
    SpExecLine *copy = sp_arena_allocate(scratch, sizeof *copy);
    *copy = *line;
    SpSite *site = sp_arena_allocate(&cache->sites, sizeof *site);
    *site = (SpSite){.operation = line->operation, .line = copy};
    return site;
}

static bool has_key(const SpKnownLine *line, SpSpan key)
{
    return sp_span_equal(key, (SpSpan){line->key, line->length});
}

/* Where the line is, or would go. */
static Slot *find_slot(const SpSiteCache *cache, SpSpan key, uint32_t hash)
{
    size_t mask = cache->capacity - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        Slot *slot = &cache->slots[at];
        if (!slot->number ||
            (slot->hash == hash && has_key(cache->known->pdata[slot->number], key)))
            return slot;
    }
}

static SpKnownLine *hit(SpSiteCache *cache, const Slot *slot)
{
    cache->n_hits++;
    return cache->known->pdata[slot->number];
}

static void grow(SpSiteCache *cache)
{
    g_autofree Slot *old = cache->slots;
    size_t n_old = cache->capacity;
    cache->capacity *= 2;
    cache->slots = g_new0(Slot, cache->capacity);
    size_t mask = cache->capacity - 1;
    for (size_t i = 0; i < n_old; i++) {
        if (!old[i].number)
            continue;
        size_t at = old[i].hash & mask;
        while (cache->slots[at].number)
            at = (at + 1) & mask;
        cache->slots[at] = old[i];
    }
}

static SpKnownLine *remember(SpSiteCache *cache, Slot *slot, SpKnownLine *line, uint32_t hash)
{
    *slot = (Slot){hash, cache->known->len};
    g_ptr_array_add(cache->known, line);
    if ((size_t)cache->known->len * 4 > cache->capacity * 3)
        grow(cache);
    return line;
}

static void find_operation(SpSiteCache *cache, SpSpan text, SpExecLine *line)
{
    if (!cache->operations)
        cache->operations = sp_operation_memo_new();
    sp_operation_memo_parse(cache->operations, text, line);
}

/* What follows a new line in a straight run is most likely new too, and will be found again as that
 * line's follower. So it needs no place in the index, which spares most of the waits for memory. */
SpKnownLine *sp_site_cache_find(SpSiteCache *cache, SpSpan text, const SpKnownLine *before,
                                SpArena *scratch)
{
    const char *equals = memchr(text.data, '=', text.length);
    SpSpan key = equals ? sp_span_between(text.data, equals + 1) : text;
    bool needs_index = !before->leads_straight_on || before->followers[0] != cache->start;
    uint32_t hash = needs_index ? (uint32_t)sp_hash_span(key) : 0;
    Slot *slot = needs_index ? find_slot(cache, key, hash) : NULL;
    if (slot && slot->number)
        return hit(cache, slot);

    SpSpan rest = {text.data, text.length - 1};
    rest.length -= sp_span_ends_with(rest, "\r");
    SpExecLine parsed;
    if (!sp_exec_parse_place(&rest, &parsed))
        return NULL;
    bool name_has_equals = equals && rest.data > equals;
    if (parsed.operation.kind == SP_LINE_EXEC)
        find_operation(cache,
                       equals && !name_has_equals ? sp_span_between(rest.data, equals)
                                                  : sp_span_take(&rest, '='),
                       &parsed);

    SpSite *site = sp_site_cache_add_site(cache, &parsed, scratch);
    SpKnownLine *line = new_line(cache, name_has_equals ? text : key, site);
    size_t name_length = MIN((size_t)(sp_span_end(parsed.cpu) + 1 - text.data), line->length);
    line->name_length = (uint16_t)MIN(name_length, UINT16_MAX);
    line->leads_straight_on =
        parsed.operation.kind == SP_LINE_EXEC &&
        (parsed.operation.flow == SP_FLOW_NEXT || parsed.operation.part == SP_PART_MACRO);
    return slot && !name_has_equals ? remember(cache, slot, line, hash) : line;
}

/* The key leaves out the numbers that differ each time. */
static SpSite *find_fetch(SpSiteCache *cache, const SpPipeLine *fetch, SpArena *scratch)
{
    GString *text =
        g_string_set_size(cache->fetch_key, fetch->place.length + fetch->disassembly.length);
    memcpy(text->str, fetch->place.data, fetch->place.length);
    memcpy(text->str + fetch->place.length, fetch->disassembly.data, fetch->disassembly.length);
    SpSpan key = {text->str, text->len};
    uint32_t hash = ~(uint32_t)sp_hash_span(key);
    Slot *slot = find_slot(cache, key, hash);
    if (slot->number)
        return hit(cache, slot)->site;
    SpExecLine parsed;
    if (!sp_pipe_line_describe(fetch, &parsed))
        return NULL;
    SpSite *site = sp_site_cache_add_site(cache, &parsed, scratch);
    return remember(cache, slot, new_line(cache, key, site), hash)->site;
}

SpSite *sp_site_cache_find_stage(SpSiteCache *cache, const SpPipeLine *line, SpArena *scratch)
{
    if (line->kind == SP_LINE_FETCH)
        return find_fetch(cache, line, scratch);
    return line->kind == SP_LINE_DISPATCH ? &cache->dispatch : &cache->retirement;
}

#include "stats/trace/scan.h"

#if defined(__x86_64__)
#include <immintrin.h>
#define HAS_AVX2_SCANNER 1
#endif

#define FIRST_CAPACITY 1024
#define MAX_LANES 64
#define INLINE static inline __attribute__((always_inline))

/* The three steps that take the time. Each may read SP_KEY_PADDING bytes past `end`. */
typedef struct {
    uint64_t (*take_tick)(const char **at, const char *end, unsigned *n_digits);
    bool (*matches)(const char *key, uint32_t length, const char *at, const char *end);
    const char *(*find_line_end)(const char *at, const char *end);
} Steps;

void sp_events_clear(SpEvents *events)
{
    g_free(events->items);
    sp_arena_clear(&events->scratch);
}

static void grow(SpEvents *events)
{
    events->capacity = MAX(events->capacity * 2, FIRST_CAPACITY);
    events->items = g_renew(SpEvent, events->items, events->capacity);
}

static inline void add_event(SpEvents *events, SpEvent event)
{
    if (G_UNLIKELY(events->count == events->capacity))
        grow(events);
    events->items[events->count++] = event;
}

/* `text` has no line end. */
static void scan_stage(SpSiteCache *cache, SpSpan text, SpEvents *events)
{
    SpPipeLine line = {0};
    SpSite *site = sp_pipe_line_parse(text, &line)
                       ? sp_site_cache_find_stage(cache, &line, &events->scratch)
                       : NULL;
    if (site)
        add_event(events, (SpEvent){line.tick, site, .sequence = line.sequence});
}

static void scan_plainly(SpSiteCache *cache, SpSpan lines, SpEvents *events)
{
    events->count = 0;
    for (events->n_lines = 0; lines.length; events->n_lines++) {
        SpSpan text = sp_span_take_line(&lines);
        if (sp_span_starts_with(text, SP_PIPE_VIEW)) {
            scan_stage(cache, text, events);
            continue;
        }
        uint64_t tick = sp_exec_take_tick(&text);
        SpExecLine line;
        if (sp_exec_parse_line(text, &line))
            add_event(events,
                      (SpEvent){tick, sp_site_cache_add_site(cache, &line, &events->scratch),
                                .end = sp_span_end(text)});
    }
}

/* The lines of several CPUs take turns, so each line is guessed from the last of its own CPU. */
typedef struct {
    SpKnownLine *last[MAX_LANES];
    unsigned count;
    unsigned current;
} Lanes;

INLINE bool is_next(Steps steps, const SpKnownLine *line, const char *at, const char *end)
{
    return steps.matches(line->key, line->length, at, end);
}

INLINE bool is_of_same_cpu(Steps steps, const SpKnownLine *line, SpSpan text)
{
    return steps.matches(line->key, line->name_length, text.data, sp_span_end(text));
}

/* False if no lane is of the CPU that `text` names. */
INLINE bool change_lane(Steps steps, Lanes *lanes, SpSpan text)
{
    unsigned lane = lanes->current;
    for (unsigned n_left = lanes->count; n_left; n_left--) {
        if (is_of_same_cpu(steps, lanes->last[lane], text)) {
            lanes->current = lane;
            return true;
        }
        lane = lane + 1 < lanes->count ? lane + 1 : 0;
    }
    return false;
}

/* The line that `text` starts with, which most likely has followed its CPU's last one before. */
INLINE SpKnownLine *recognise(Steps steps, SpSiteCache *cache, Lanes *lanes, SpSpan text,
                              SpArena *scratch)
{
    const char *end = sp_span_end(text);
    unsigned tried = lanes->current;
    bool has_lane = change_lane(steps, lanes, text);
    SpKnownLine *last = lanes->last[lanes->current];
    if (lanes->current != tried && is_next(steps, last->followers[0], text.data, end))
        return last->followers[0];
    if (has_lane && is_next(steps, last->followers[1], text.data, end))
        return last->followers[1];

    text = sp_span_between(text.data, steps.find_line_end(text.data, end) + 1);
    if (!sp_exec_may_be_line(text))
        return NULL;
    SpKnownLine *line =
        sp_site_cache_find(cache, text, has_lane ? last : sp_site_cache_start(cache), scratch);
    if (line && has_lane) {
        last->followers[1] = last->followers[0];
        last->followers[0] = line;
    } else if (line && last->site && lanes->count < MAX_LANES) {
        lanes->current = lanes->count++;
        lanes->last[lanes->current] = line;
    }
    return line;
}

INLINE void scan_by_guessing(Steps steps, SpSiteCache *cache, SpSpan lines, SpEvents *events)
{
    const char *end = sp_span_end(lines);
    Lanes lanes = {.last = {sp_site_cache_start(cache)}, .count = 1};
    SpKnownLine *last = lanes.last[0];
    events->count = 0;
    uint64_t n_lines = 0;
    unsigned n_digits = 1; /* of the last tick, for a step that guesses the next */
    for (const char *at = lines.data; at < end; n_lines++) {
        if (G_UNLIKELY(*at == 'O' && memcmp(at, SP_PIPE_VIEW, strlen(SP_PIPE_VIEW)) == 0)) {
            const char *line_end = steps.find_line_end(at, end);
            if (sp_pipe_line_may_matter(at))
                scan_stage(cache, sp_span_between(at, line_end - (line_end[-1] == '\r')), events);
            at = line_end + 1;
            continue;
        }
        uint64_t tick = steps.take_tick(&at, end, &n_digits);
        SpKnownLine *line = last->followers[0];
        if (G_UNLIKELY(!is_next(steps, line, at, end))) {
            lanes.last[lanes.current] = last;
            line = recognise(steps, cache, &lanes, sp_span_between(at, end), &events->scratch);
            last = lanes.last[lanes.current];
        }
        if (G_LIKELY(line && line->site)) {
            at = steps.find_line_end(at + line->length - 1, end);
            add_event(events, (SpEvent){tick, line->site, .end = at});
            last = line;
        } else {
            at = steps.find_line_end(at, end);
        }
        at++;
    }
    events->n_lines = n_lines;
}

static uint64_t take_tick(const char **at, const char *end, unsigned *n_digits G_GNUC_UNUSED)
{
    SpSpan rest = sp_span_between(*at, end);
    uint64_t tick = sp_exec_take_tick(&rest);
    *at = rest.data;
    return tick;
}

static bool matches(const char *key, uint32_t length, const char *at, const char *end)
{
    return length <= end - at && memcmp(key, at, length) == 0;
}

static const char *find_line_end(const char *at, const char *end)
{
    return memchr(at, '\n', (size_t)(end - at));
}

/* The C library has vector forms of memcmp() and memchr() for each processor, Arm's included. */
static void scan_portably(SpSiteCache *cache, SpSpan lines, SpEvents *events)
{
    scan_by_guessing((Steps){take_tick, matches, find_line_end}, cache, lines, events);
}

#ifdef HAS_AVX2_SCANNER

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define WIDTH 32
#define TICK_WIDTH 16

AVX2 static inline __m256i load(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

/* Moves the digits to the right end, then joins neighbours into 2, 4 and 8 digits. */
AVX2 static inline uint64_t join_digits(__m128i digits, unsigned count)
{
    __m128i positions = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m128i shift = _mm_set1_epi8((char)(TICK_WIDTH - count));
    __m128i ones = _mm_shuffle_epi8(digits, _mm_sub_epi8(positions, shift));
    __m128i twos = _mm_maddubs_epi16(ones, _mm_set1_epi16(1 << 8 | 10));
    __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(eights);
    return (both & UINT32_MAX) * 100000000 + (both >> 32);
}

/* Guessing the tick's length lets the processor go on to the line's end without waiting for it. */
AVX2 static inline uint64_t take_tick_avx2(const char **at, const char *end, unsigned *n_digits)
{
    __m128i digits = _mm_sub_epi8(_mm_loadu_si128((const __m128i *)*at), _mm_set1_epi8('0'));
    __m128i is_digit = _mm_cmpeq_epi8(_mm_min_epu8(digits, _mm_set1_epi8(9)), digits);
    unsigned others = ~(unsigned)_mm_movemask_epi8(is_digit);
    unsigned count = *n_digits;
    if (G_UNLIKELY(_bzhi_u32(others, count) || memcmp(*at + count, ": ", 2) != 0)) {
        *n_digits = MAX(_tzcnt_u32(others), 1);
        const char *copy = *at; /* so that `at` can stay in a register */
        uint64_t tick = take_tick(&copy, end, NULL);
        *at = copy;
        return tick;
    }
    *at += count + 2;
    return join_digits(digits, count);
}

/* Four loads that may overlap cover any usual length without a branch. */
AVX2 static inline bool matches_avx2(const char *key, uint32_t length, const char *at,
                                     const char *end)
{
    size_t last = (size_t)length - WIDTH;
    if (G_UNLIKELY(last > SP_KEY_PADDING - WIDTH)) {
        if (length >= WIDTH)
            return matches(key, length, at, end);
        unsigned same = (unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(key), load(at)));
        return _bzhi_u32(~same, length) == 0;
    }
    size_t second = MIN(last, WIDTH);
    size_t third = MIN(last, (size_t)2 * WIDTH);
    __m256i differences = (load(key) ^ load(at)) | (load(key + second) ^ load(at + second)) |
                          (load(key + third) ^ load(at + third)) |
                          (load(key + last) ^ load(at + last));
    return _mm256_testz_si256(differences, differences);
}

AVX2 static inline uint64_t line_ends_at(const char *at)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at), _mm256_set1_epi8('\n')));
}

AVX2 static inline const char *find_line_end_avx2(const char *at, const char *end G_GNUC_UNUSED)
{
    for (;; at += (size_t)2 * WIDTH) {
        uint64_t found = line_ends_at(at) | line_ends_at(at + WIDTH) << WIDTH;
        if (G_LIKELY(found))
            return at + _tzcnt_u64(found);
    }
}

AVX2 __attribute__((flatten)) static void scan_with_avx2(SpSiteCache *cache, SpSpan lines,
                                                         SpEvents *events)
{
    scan_by_guessing((Steps){take_tick_avx2, matches_avx2, find_line_end_avx2}, cache, lines,
                     events);
}

#endif

SpScanner sp_best_scanner(void)
{
#ifdef HAS_AVX2_SCANNER
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return SP_SCANNER_AVX2;
#endif
    return SP_SCANNER_PORTABLE;
}

void sp_scan(SpScanner scanner, SpSiteCache *cache, SpSpan lines, SpEvents *events)
{
    sp_arena_reset(&events->scratch);
    switch (scanner) {
    case SP_SCANNER_PLAIN:
        scan_plainly(cache, lines, events);
        break;
#ifdef HAS_AVX2_SCANNER
    case SP_SCANNER_AVX2:
        scan_with_avx2(cache, lines, events);
        break;
#endif
    default:
        scan_portably(cache, lines, events);
    }
}

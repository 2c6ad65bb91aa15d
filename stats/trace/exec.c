#include "stats/trace/exec.h"

#include <stdatomic.h>

#include "stats/trace/replay.h"
#include "util/blocks.h"

#define BLOCK_SIZE ((size_t)256 << 10)
#define CACHE_SIZE ((size_t)16 << 20)
#define SEAM_CACHE_SIZE ((size_t)64 << 10)

/* The replay is about a quarter of the work, so more would only wait for it. */
#define MAX_THREADS 4

G_STATIC_ASSERT(SP_BLOCK_PADDING >= SP_KEY_PADDING);

typedef struct {
    SpSpan lines; /* the whole ones: from after the block's first LF, through its last */
    SpEvents events;
    SpSiteCache *retired; /* a full cache, whose sites no later block uses */
} Scanned;

typedef struct {
    SpExecTuning tuning;
    unsigned threads;
    SpSiteCache *caches[MAX_THREADS];
    SpSiteCache *_Atomic spare_cache; /* a retired one, whose memory is warm */
    Scanned slots[MAX_THREADS * SP_SLOTS_PER_THREAD];

    SpReplay *replay;
    GString *seam; /* the line that runs from one block into the next */
    SpSiteCache *seam_cache;
    SpEvents seam_events;
    uint64_t n_lines;
} Reader;

static SpSiteCache *take_cache(Reader *reader)
{
    SpSiteCache *cache = atomic_exchange(&reader->spare_cache, NULL);
    if (!cache)
        return sp_site_cache_new();
    sp_site_cache_reset(cache);
    return cache;
}

static void scan_block(const SpBlock *block, unsigned worker, void *data)
{
    Reader *reader = data;
    Scanned *scanned = &reader->slots[block->slot];
    const char *first = memchr(block->text.data, '\n', block->text.length);
    if (!first) {
        scanned->lines = (SpSpan){0};
        return;
    }
    const char *last = memrchr(block->text.data, '\n', block->text.length);
    scanned->lines = sp_span_between(first + 1, last + 1);

    SpSiteCache **cache = &reader->caches[worker];
    if (!*cache)
        *cache = take_cache(reader);
    sp_scan(reader->tuning.scanner, *cache, scanned->lines, &scanned->events);
    if (sp_site_cache_is_full(*cache, reader->tuning.cache_size / reader->threads))
        scanned->retired = g_steal_pointer(cache);
}

static void extend_seam(GString *seam, SpSpan text)
{
    if (seam->len <= SP_MAX_EXEC_LINE)
        g_string_append_len(seam, text.data, (gssize)text.length);
}

static void replay_seam(Reader *reader)
{
    if (reader->seam->len <= SP_MAX_EXEC_LINE) {
        SpEvents *events = &reader->seam_events;
        sp_scan(SP_SCANNER_PLAIN, reader->seam_cache,
                (SpSpan){reader->seam->str, reader->seam->len}, events);
        sp_replay_events(reader->replay, events->items, events->count);
    }
    if (sp_site_cache_is_full(reader->seam_cache, SEAM_CACHE_SIZE))
        sp_site_cache_reset(reader->seam_cache);
    g_string_truncate(reader->seam, 0);
    reader->n_lines++;
}

static void replay_block(const SpBlock *block, void *data)
{
    Reader *reader = data;
    Scanned *scanned = &reader->slots[block->slot];
    if (!scanned->lines.data) {
        extend_seam(reader->seam, block->text);
        return;
    }
    extend_seam(reader->seam, sp_span_between(block->text.data, scanned->lines.data));
    replay_seam(reader);
    sp_replay_events(reader->replay, scanned->events.items, scanned->events.count);
    reader->n_lines += scanned->events.n_lines;
    extend_seam(reader->seam,
                sp_span_between(sp_span_end(scanned->lines), sp_span_end(block->text)));
    if (scanned->retired)
        sp_site_cache_free(
            atomic_exchange(&reader->spare_cache, g_steal_pointer(&scanned->retired)));
}

static void reader_clear(Reader *reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reader->caches); i++)
        sp_site_cache_free(reader->caches[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(reader->slots); i++) {
        sp_events_clear(&reader->slots[i].events);
        sp_site_cache_free(reader->slots[i].retired);
    }
    g_string_free(reader->seam, true);
    sp_site_cache_free(reader->seam_cache);
    sp_site_cache_free(reader->spare_cache);
    sp_events_clear(&reader->seam_events);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

bool sp_exec_read(SpReading *reading, SpExecTuning tuning, GError **error)
{
    g_autoptr(SpReplay) replay = sp_replay_new(reading, error);
    if (!replay)
        return false;
    g_auto(Reader) reader = {
        .tuning = tuning,
        .threads = CLAMP(reading->options->threads, 1, MAX_THREADS),
        .replay = replay,
        .seam = g_string_new(NULL),
        .seam_cache = sp_site_cache_new(),
    };
    sp_read_blocks(reading->input, &(SpBlockWork){.block_size = tuning.block_size,
                                                  .threads = reader.threads,
                                                  .work = scan_block,
                                                  .deliver = replay_block,
                                                  .data = &reader});
    if (!sp_replay_finish(replay, reading, error))
        return false;
    if (sp_span_trim((SpSpan){reader.seam->str, reader.seam->len}).length)
        sp_notes_add(reading->notes, SP_NOTE_DAMAGE, sp_input_path(reading->input),
                     reader.n_lines + 1,
                     "the trace is cut short in mid-line; what came before is used");
    return true;
}

static bool read_exec(SpReading *reading, GError **error)
{
    return sp_exec_read(reading, (SpExecTuning){sp_best_scanner(), BLOCK_SIZE, CACHE_SIZE}, error);
}

/* Other debug output may come first, or be all there is, which earns advice on gem5's flags. */
static SpMatch detect_exec(const SpSniff *sniff)
{
    bool is_gem5 = g_str_has_prefix(sniff->name, "trace.out") ||
                   sp_span_find(sniff->head, "gem5 Simulator System");
    for (SpSpan rest = sniff->head; rest.length;) {
        SpSpan text = sp_span_take_line(&rest);
        bool has_tick = sp_exec_take_tick(&text) != SP_NO_TICK;
        SpExecLine line;
        if (sp_exec_parse_line(text, &line) || sp_span_starts_with(text, SP_PIPE_VIEW))
            return SP_MATCH_SURE;
        is_gem5 |= has_tick && sp_span_ends_with(sp_span_take_word(&text), ":");
    }
    return is_gem5 ? SP_MATCH_MAYBE : SP_MATCH_NO;
}

const SpFormat sp_exec_format = {
    .name = "exec",
    .detect = detect_exec,
    .read = read_exec,
    .takes_trace_options = true,
    .takes_split = true,
    .has_time_line = true,
};

/* The same reader, as either kind of line may come alone or with the other. */
const SpFormat sp_pipe_view_format = {
    .name = "o3pipeview",
    .detect = detect_exec,
    .read = read_exec,
    .takes_trace_options = true,
    .takes_split = true,
    .has_time_line = true,
};

#include "stats/format/stats_txt/reader.h"

#include "stats/format/stats_txt/line.h"
#include "util/input.h"
#include "util/pool.h"

#define BLOCK_SIZE (64 * 1024) /* stays in the cache between the kernel's copy and our search */
#define DEFAULT_PART_SIZE (8 * 1024 * 1024)

struct SpStatsReader {
    SpStatCatalog *catalog;
    SpStatsReadOptions options;
    SpStatsParser **parsers; /* one for each thread, or NULL until it is needed */
};

SpStatsReader *sp_stats_reader_new(SpStatCatalog *catalog, const SpStatsReadOptions *options)
{
    SpStatsReader *reader = g_new(SpStatsReader, 1);
    *reader = (SpStatsReader){catalog, *options, g_new0(SpStatsParser *, options->threads)};
    if (!options->part_size)
        reader->options.part_size = DEFAULT_PART_SIZE;
    return reader;
}

void sp_stats_reader_free(SpStatsReader *reader)
{
    if (!reader)
        return;
    for (unsigned i = 0; i < reader->options.threads; i++)
        sp_stats_parser_free(reader->parsers[i]);
    g_free(reader->parsers);
    g_free(reader);
}

static SpStatsParser *parser_of(SpStatsReader *reader, unsigned thread)
{
    if (!reader->parsers[thread])
        reader->parsers[thread] = sp_stats_parser_new(reader->catalog, reader->options.portable);
    return reader->parsers[thread];
}

/* A large file is cut into parts by size. A part has the lines that start in it, and the dumps
 * that those lines begin, each as far as the next Begin line. */
typedef struct {
    GPtrArray *dumps;
    uint64_t n_lines;
    GError *error;
    const char *failure;
    uint64_t failure_line;
} Part;

typedef struct {
    SpStatsReader *reader;
    const SpInput *input;
    const char *path;
    Part *parts;

    uint64_t lines_before;
    SpDumpFunc each;
    void *data;
    GError **error;
} Split;

typedef struct {
    const Split *split;
    uint64_t offset;
    char *buffer;
    size_t capacity;
} Cursor;

/* The whole lines at the cursor, which moves past them. Empty at the end, or on failure. */
static SpSpan next_lines(Cursor *cursor, GError **error)
{
    const Split *split = cursor->split;
    for (;;) {
        int failure;
        size_t got = sp_input_read_at(split->input, cursor->offset, cursor->buffer,
                                      cursor->capacity, &failure);
        if (failure) {
            sp_fail_at(error, split->path, 0, "%s", g_strerror(failure));
            return sp_span_of("");
        }
        const char *last = memrchr(cursor->buffer, '\n', got);
        if (last || got < cursor->capacity) {
            SpSpan lines = sp_span_between(cursor->buffer, last ? last + 1 : cursor->buffer + got);
            cursor->offset += lines.length;
            return lines;
        }
        if (cursor->capacity >> 20 >= SP_MAX_LINE_MIB) {
            sp_fail_at(error, split->path, 0, "a line is longer than the limit of %d MiB",
                       SP_MAX_LINE_MIB);
            return sp_span_of("");
        }
        cursor->capacity *= 2;
        cursor->buffer = g_realloc(cursor->buffer, cursor->capacity);
    }
}

/* Takes from `lines`, which are at `offset`, those that start before `limit`. */
static SpSpan take_lines_before(SpSpan *lines, uint64_t offset, uint64_t limit)
{
    const char *start = lines->data;
    if (offset < limit) {
        *lines = sp_span_skip(*lines, MIN(limit - offset - 1, lines->length));
        sp_span_take(lines, '\n');
    }
    return sp_span_between(start, lines->data);
}

static void keep_dump(SpDump *dump, void *dumps)
{
    g_ptr_array_add(dumps, dump);
}

static void free_dump(void *dump)
{
    sp_dump_free(dump);
}

static void read_part(size_t index, unsigned thread, void *data)
{
    const Split *split = data;
    const SpStatsReadOptions *options = &split->reader->options;
    Part *part = &split->parts[index];
    part->dumps = g_ptr_array_new_with_free_func(free_dump);
    SpStatsParser *parser = parser_of(split->reader, thread);
    sp_stats_parser_start(parser, index > 0, keep_dump, part->dumps);

    uint64_t first = index * options->part_size;
    uint64_t limit = first + options->part_size;
    Cursor cursor = {split, first - (index > 0), g_malloc(BLOCK_SIZE), BLOCK_SIZE};
    for (bool more = true; more;) {
        SpSpan lines = next_lines(&cursor, &part->error);
        more = lines.length > 0;
        take_lines_before(&lines, cursor.offset - lines.length, first);
        SpSpan own = take_lines_before(&lines, cursor.offset - lines.length, limit);
        more &= sp_stats_parser_feed(parser, own);
        if (own.length)
            part->n_lines = sp_stats_parser_line_count(parser);
        if (cursor.offset >= limit)
            more &= sp_stats_parser_feed_rest_of_dump(parser, lines);
    }
    part->failure = sp_stats_parser_finish(parser);
    part->failure_line = sp_stats_parser_line_count(parser);
    g_free(cursor.buffer);
}

static bool deliver_part(size_t index, void *data)
{
    Split *split = data;
    Part *part = &split->parts[index];
    if (part->error) {
        g_propagate_error(split->error, g_steal_pointer(&part->error));
        return false;
    }
    if (part->failure)
        return sp_fail_at(split->error, split->path, split->lines_before + part->failure_line, "%s",
                          part->failure);
    for (guint i = 0; i < part->dumps->len; i++) {
        SpDump *dump = g_steal_pointer(&part->dumps->pdata[i]);
        dump->line += split->lines_before;
        split->each(dump, split->data);
    }
    split->lines_before += part->n_lines;
    return true;
}

static bool read_in_parts(Split *split, uint64_t size)
{
    const SpStatsReadOptions *options = &split->reader->options;
    size_t count = size / options->part_size + 1;
    g_autofree Part *parts = split->parts = g_new0(Part, count);
    bool read = sp_pool_run(&(SpTasks){count, options->threads, read_part, deliver_part, split});
    for (size_t i = 0; i < count; i++) {
        g_clear_pointer(&parts[i].dumps, g_ptr_array_unref);
        g_clear_error(&parts[i].error);
    }
    return read;
}

bool sp_stats_read(SpStatsReader *reader, const char *path, SpDumpFunc each, void *data,
                   SpNotes *notes, GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(path, error);
    return input && sp_stats_read_input(reader, input, each, data, notes, error);
}

bool sp_stats_read_input(SpStatsReader *reader, SpInput *input, SpDumpFunc each, void *data,
                         SpNotes *notes, GError **error)
{
    const char *path = sp_input_path(input);
    sp_input_set_block_size(input, BLOCK_SIZE);
    sp_input_set_progress(input, reader->options.progress);

    const SpStream *stream = sp_input_stream(input);
    if (sp_input_peek_text(input, 1).length && sp_input_is_seekable(input) &&
        reader->options.threads > 1 && sp_stream_size(stream) > reader->options.part_size) {
        Split split = {reader, input, path, .each = each, .data = data, .error = error};
        return read_in_parts(&split, sp_stream_size(stream));
    }

    SpStatsParser *parser = parser_of(reader, 0);
    sp_stats_parser_start(parser, false, each, data);
    SpSpan block;
    for (bool more = true; more;)
        more = sp_input_next_block(input, &block) && sp_stats_parser_feed(parser, block);
    const char *failure = sp_stats_parser_finish(parser);
    if (failure)
        return sp_fail_at(error, path, sp_stats_parser_line_count(parser), "%s", failure);
    return sp_input_finish(input, notes, error);
}

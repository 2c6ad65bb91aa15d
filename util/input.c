#include "util/input.h"

#include <errno.h>
#include <unistd.h>

#define DEFAULT_BLOCK_SIZE (256 * 1024)
#define MIN_READ_SIZE 16
#define UTF8_MARK "\xef\xbb\xbf"
#define CUT_MESSAGE "the compressed data is cut short"

struct SpInput {
    SpStream *stream;
    SpProgress *progress;
    GError *failure;
    size_t block_size;

    char *buffer;
    size_t capacity;
    size_t start; /* the unread bytes are buffer[start, end) */
    size_t end;
    size_t mended;     /* the line ends before this are LF or CRLF */
    bool has_lone_crs; /* some were mended, so the rest is text that needs it too */
    bool ended;

    uint64_t line_number;
    bool line_is_open;
};

static SpInput *input_new(SpStream *stream)
{
    SpInput *input = g_new0(SpInput, 1);
    input->stream = stream;
    input->block_size = DEFAULT_BLOCK_SIZE;
    return input;
}

SpInput *sp_input_open(const char *path, GError **error)
{
    SpStream *stream = sp_stream_open(path, error);
    return stream ? input_new(stream) : NULL;
}

SpInput *sp_input_from_memory(const char *name, SpSpan data)
{
    return input_new(sp_stream_from_memory(name, data));
}

void sp_input_free(SpInput *input)
{
    if (!input)
        return;
    sp_stream_free(input->stream);
    g_clear_error(&input->failure);
    g_free(input->buffer);
    g_free(input);
}

const char *sp_input_path(const SpInput *input)
{
    return sp_stream_path(input->stream);
}

const SpStream *sp_input_stream(const SpInput *input)
{
    return input->stream;
}

void sp_input_set_block_size(SpInput *input, size_t size)
{
    input->block_size = MAX(size, MIN_READ_SIZE);
}

void sp_input_set_progress(SpInput *input, SpProgress *progress)
{
    input->progress = progress;
}

static SpSpan unread(const SpInput *input)
{
    return (SpSpan){input->buffer + input->start, input->end - input->start};
}

static size_t read_stream(SpInput *input, char *buffer, size_t capacity)
{
    uint64_t before = sp_stream_position(input->stream);
    size_t count = 0;
    if (!input->ended && !sp_stream_read(input->stream, buffer, capacity, &count, &input->failure))
        count = 0;
    input->ended = count == 0;
    sp_progress_add_bytes(input->progress, sp_stream_position(input->stream) - before);
    return count;
}

static void make_room(SpInput *input)
{
    if (input->start) {
        memmove(input->buffer, input->buffer + input->start, input->end - input->start);
        input->end -= input->start;
        input->mended -= MIN(input->mended, input->start);
        input->start = 0;
    }
    if (input->capacity - input->end < MAX(input->block_size / 4, MIN_READ_SIZE)) {
        input->capacity *= 2;
        input->buffer = g_realloc(input->buffer, input->capacity + SP_INPUT_PADDING);
    }
}

/* Adds to the unread bytes; false at the end. */
static bool fill(SpInput *input)
{
    if (input->ended)
        return false;
    make_room(input);
    input->end += read_stream(input, input->buffer + input->end, input->capacity - input->end);
    memset(input->buffer + input->end, 0, SP_INPUT_PADDING);
    return !input->ended;
}

static void give_up(SpInput *input)
{
    input->ended = true;
    input->start = input->end;
}

static void begin(SpInput *input)
{
    if (input->buffer)
        return;
    input->capacity = input->block_size;
    input->buffer = g_malloc(input->capacity + SP_INPUT_PADDING);
    while (input->end < strlen(UTF8_MARK) && fill(input))
        continue;
    SpSpan head = unread(input);
    if (sp_span_starts_with(head, UTF8_MARK))
        input->start = strlen(UTF8_MARK);
    if (sp_span_starts_with(head, "\xff\xfe") || sp_span_starts_with(head, "\xfe\xff")) {
        sp_fail_at(input->failure ? NULL : &input->failure, sp_input_path(input), 1,
                   "this is UTF-16 text; save it as UTF-8, or use 'iconv -f UTF-16 -t UTF-8'");
        give_up(input);
    }
}

SpSpan sp_input_peek(SpInput *input, size_t count)
{
    begin(input);
    while (input->end - input->start < count && fill(input))
        continue;
    return unread(input);
}

void sp_input_skip(SpInput *input, size_t count)
{
    input->start += count;
}

bool sp_mend_line_ends(char *text, size_t length, char next)
{
    bool has_mended = false;
    char *end = text + length;
    for (char *at = text; (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if ((at + 1 < end ? at[1] : next) != '\n') {
            *at = '\n';
            has_mended = true;
        }
    }
    return has_mended;
}

static void mend_unread(SpInput *input)
{
    size_t from = MAX(input->mended, input->start);
    SpSpan fresh = {input->buffer + from, input->end - from};
    bool may_be_crlf = !input->ended && sp_span_ends_with(fresh, "\r");
    input->has_lone_crs |=
        sp_mend_line_ends(input->buffer + from, fresh.length, may_be_crlf ? '\n' : '\0');
    input->mended = input->end - may_be_crlf;
}

SpSpan sp_input_peek_text(SpInput *input, size_t count)
{
    SpSpan text = sp_input_peek(input, count);
    mend_unread(input);
    return text;
}

/* Takes the bytes through the first or last line end at hand, reading until there is one. */
static bool take_lines(SpInput *input, bool through_last, SpSpan *lines)
{
    begin(input);
    const char *line_end = NULL;
    for (size_t searched = 0;;) {
        mend_unread(input);
        SpSpan fresh =
            sp_span_between(unread(input).data + searched, input->buffer + input->mended);
        line_end = through_last ? memrchr(fresh.data, '\n', fresh.length)
                                : memchr(fresh.data, '\n', fresh.length);
        searched += fresh.length;
        if (!line_end && searched >> 20 >= SP_MAX_LINE_MIB && !input->failure) {
            sp_fail_at(&input->failure, sp_input_path(input),
                       through_last ? 0 : input->line_number + 1,
                       "a line is longer than the limit of %d MiB", SP_MAX_LINE_MIB);
            give_up(input);
        }
        if (line_end || input->ended)
            break;
        fill(input);
    }
    *lines = line_end ? sp_span_between(unread(input).data, line_end + 1) : unread(input);
    if (lines->length == 0)
        return false;
    input->start += lines->length;
    input->line_is_open = !line_end;
    return true;
}

bool sp_input_next_line(SpInput *input, SpSpan *line)
{
    SpSpan rest = {0};
    if (input->mended > input->start)
        rest = (SpSpan){input->buffer + input->start, input->mended - input->start};
    const char *line_end = rest.length ? memchr(rest.data, '\n', rest.length) : NULL;
    if (G_LIKELY(line_end)) {
        *line = sp_span_between(rest.data, line_end + 1);
        input->start += line->length;
        input->line_is_open = false;
    } else if (!take_lines(input, false, line)) {
        return false;
    }
    line->length -= !input->line_is_open;
    line->length -= sp_span_ends_with(*line, "\r");
    input->line_number++;
    return true;
}

bool sp_input_next_block(SpInput *input, SpSpan *block)
{
    return take_lines(input, true, block);
}

uint64_t sp_input_line_number(const SpInput *input)
{
    return input->line_number;
}

bool sp_input_line_is_open(const SpInput *input)
{
    return input->line_is_open;
}

size_t sp_input_read(SpInput *input, char *buffer, size_t capacity)
{
    begin(input);
    size_t count = MIN(capacity, input->end - input->start);
    memcpy(buffer, input->buffer + input->start, count);
    input->start += count;
    while (count < capacity && !input->ended)
        count += read_stream(input, buffer + count, capacity - count);
    if (input->has_lone_crs) {
        SpSpan next = sp_input_peek(input, 1);
        sp_mend_line_ends(buffer, count, next.length ? next.data[0] : '\0');
    }
    return count;
}

bool sp_input_is_seekable(SpInput *input)
{
    begin(input);
    return !input->failure && sp_stream_plain_file(input->stream) >= 0;
}

size_t sp_input_read_at(const SpInput *input, uint64_t offset, char *buffer, size_t capacity,
                        int *failure)
{
    int fd = sp_stream_plain_file(input->stream);
    offset += sp_stream_position(input->stream) - unread(input).length;
    size_t count = 0;
    ssize_t got = 1;
    while (count < capacity && got > 0) {
        got = TEMP_FAILURE_RETRY(
            pread(fd, buffer + count, capacity - count, (off_t)(offset + count)));
        count += (size_t)MAX(got, 0);
    }
    if (input->has_lone_crs && got >= 0) {
        char next = '\0';
        got = TEMP_FAILURE_RETRY(pread(fd, &next, 1, (off_t)(offset + count)));
        sp_mend_line_ends(buffer, count, next);
    }
    *failure = got < 0 ? errno : 0;
    sp_progress_add_bytes(input->progress, count);
    return count;
}

void sp_input_end(SpInput *input, int failure)
{
    if (failure)
        sp_fail_at(&input->failure, sp_input_path(input), 0, "%s", g_strerror(failure));
    give_up(input);
}

SpSpan sp_input_read_all(SpInput *input)
{
    size_t limit = (size_t)SP_MAX_WHOLE_MIB << 20;
    SpSpan all = sp_input_peek(input, limit + 1);
    if (all.length > limit && !input->failure) {
        sp_fail_at(&input->failure, sp_input_path(input), 0,
                   "larger than the limit of %d MiB for this format, once decompressed",
                   SP_MAX_WHOLE_MIB);
        give_up(input);
        return unread(input);
    }
    sp_input_skip(input, all.length);
    return all;
}

bool sp_input_finish(const SpInput *input, SpNotes *notes, GError **error)
{
    if (input->failure) {
        g_propagate_error(error, g_error_copy(input->failure));
        return false;
    }
    if (!input->ended || !sp_stream_was_cut(input->stream))
        return true;
    if (!notes)
        return sp_input_fail(input, error, CUT_MESSAGE);
    sp_notes_add(notes, SP_NOTE_DAMAGE, sp_input_path(input), input->line_number,
                 CUT_MESSAGE "; what came before is used");
    return true;
}

#include "util/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "util/guard.h"

#define PACKED_BUFFER_SIZE (256 * 1024)
#define PIPE_SIZE (256 * 1024)
#define MAGIC_SIZE 4
#define MAX_STRAY_BYTES 16     /* too few to be a damaged gzip member */
#define MAX_ZSTD_WINDOW_LOG 31 /* as `zstd --long=31` writes */

typedef enum {
    CODEC_UNKNOWN,
    CODEC_PLAIN,
    CODEC_GZIP,
    CODEC_ZSTD,
} Codec;

struct SpStream {
    char *path;
    int fd; /* -1 for memory */
    SpSpan memory;
    uint64_t size;
    uint64_t position;
    bool source_ended;

    Codec codec;
    char *packed_buffer;
    SpSpan packed;
    bool inside_frame;
    size_t n_stray_bytes; /* after the last frame */
    struct inflate_state *gzip;
    ZSTD_DStream *zstd;
};

SpStream *sp_stream_open(const char *path, GError **error)
{
    sp_guard_file(path);
    bool is_stdin = g_str_equal(path, "-");
    int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        sp_fail_at(error, path, 0, "%s", g_strerror(errno));
        return NULL;
    }
    SpStream *stream = g_new0(SpStream, 1);
    stream->path = g_strdup(is_stdin ? "<stdin>" : path);
    stream->fd = fd;

    /* A wide pipe spares a running simulation many waits. */
    struct stat status;
    bool has_status = fstat(fd, &status) == 0;
    if (has_status && S_ISFIFO(status.st_mode))
        fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);

    /* Standard input may be a file that is already partly read, so it counts as a pipe. */
    if (!is_stdin && has_status && S_ISREG(status.st_mode))
        stream->size = (uint64_t)status.st_size;
    return stream;
}

SpStream *sp_stream_from_memory(const char *name, SpSpan data)
{
    SpStream *stream = g_new0(SpStream, 1);
    stream->path = g_strdup(name);
    stream->fd = -1;
    stream->memory = data;
    stream->size = data.length;
    return stream;
}

void sp_stream_free(SpStream *stream)
{
    if (!stream)
        return;
    if (stream->fd >= 0)
        close(stream->fd);
    ZSTD_freeDStream(stream->zstd);
    g_free(stream->gzip);
    g_free(stream->packed_buffer);
    g_free(stream->path);
    g_free(stream);
}

static bool read_source(SpStream *stream, char *buffer, size_t capacity, size_t *count,
                        GError **error)
{
    *count = 0;
    if (stream->source_ended)
        return true;
    if (stream->fd < 0) {
        *count = MIN(capacity, stream->memory.length - stream->position);
        if (*count)
            memcpy(buffer, stream->memory.data + stream->position, *count);
    } else {
        ssize_t got = TEMP_FAILURE_RETRY(read(stream->fd, buffer, capacity));
        if (got < 0)
            return sp_fail_at(error, stream->path, 0, "%s", g_strerror(errno));
        *count = (size_t)got;
    }
    stream->position += *count;

    /* A short read up to a file's known size is its end, which saves small files a system call. */
    stream->source_ended = *count == 0 || (*count < capacity && stream->position == stream->size);
    return true;
}

static Codec recognise(SpSpan head)
{
    if (sp_span_starts_with(head, "\x1f\x8b"))
        return CODEC_GZIP;
    if (sp_span_starts_with(head, "\x28\xb5\x2f\xfd") ||
        sp_span_starts_with(head, "\x50\x2a\x4d\x18")) /* pzstd starts with a skippable frame */
        return CODEC_ZSTD;
    return CODEC_PLAIN;
}

static bool refuse_other_packing(const SpStream *stream, SpSpan head, GError **error)
{
    static const char *const kinds[][2] = {
        {"\xfd"
         "7zXZ",
         "xz"},
        {"BZh", "bzip2"},
        {"\x04\x22\x4d\x18", "lz4"},
        {"PK\x03\x04", "zip (if it is a spreadsheet, save it as CSV)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (sp_span_starts_with(head, kinds[i][0]))
            return sp_fail_at(
                error, stream->path, 0,
                "this is compressed with %s; only plain, gzip and zstd files are read",
                kinds[i][1]);
    }
    return true;
}

/* Reads straight into the caller's buffer, which is all that a plain file needs. */
static bool read_first(SpStream *stream, char *buffer, size_t capacity, size_t *count,
                       GError **error)
{
    capacity = MIN(capacity, PACKED_BUFFER_SIZE);
    while (*count < MAGIC_SIZE && !stream->source_ended) {
        size_t got;
        if (!read_source(stream, buffer + *count, capacity - *count, &got, error))
            return false;
        *count += got;
    }
    stream->codec = recognise((SpSpan){buffer, *count});
    if (stream->codec == CODEC_PLAIN)
        return refuse_other_packing(stream, (SpSpan){buffer, *count}, error);

    stream->packed_buffer = memcpy(g_malloc(PACKED_BUFFER_SIZE), buffer, *count);
    stream->packed = (SpSpan){stream->packed_buffer, *count};
    *count = 0;
    if (stream->codec == CODEC_GZIP) {
        stream->gzip = g_new(struct inflate_state, 1);
    } else {
        stream->zstd = ZSTD_createDStream();
        ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax, MAX_ZSTD_WINDOW_LOG);
    }
    return true;
}

/* isa-l stops after each member, so this starts it again; and it takes a cut stream for success,
 * so `inside_frame` follows its state. */
static bool inflate_some(SpStream *stream, char *buffer, size_t capacity, size_t *count,
                         GError **error)
{
    struct inflate_state *state = stream->gzip;
    if (!stream->inside_frame) {
        if (stream->packed.length == 0)
            return true;
        isal_inflate_init(state);
        state->crc_flag = ISAL_GZIP;
    }
    state->next_in = (uint8_t *)stream->packed.data;
    state->avail_in = (uint32_t)stream->packed.length;
    state->next_out = (uint8_t *)buffer;
    state->avail_out = (uint32_t)MIN(capacity, (size_t)INT32_MAX);
    if (isal_inflate(state) < 0)
        return sp_fail_at(error, stream->path, 0, "the gzip data is corrupt");
    stream->packed = (SpSpan){(const char *)state->next_in, state->avail_in};
    stream->inside_frame = state->block_state != ISAL_BLOCK_FINISH;
    *count = (size_t)((char *)state->next_out - buffer);
    return true;
}

static bool unzstd_some(SpStream *stream, char *buffer, size_t capacity, size_t *count,
                        GError **error)
{
    if (!stream->inside_frame && stream->packed.length == 0)
        return true;
    ZSTD_inBuffer in = {stream->packed.data, stream->packed.length, 0};
    ZSTD_outBuffer out = {buffer, capacity, 0};
    size_t result = ZSTD_decompressStream(stream->zstd, &out, &in);
    if (ZSTD_isError(result))
        return sp_fail_at(error, stream->path, 0, "the zstd data is corrupt: %s",
                          ZSTD_getErrorName(result));
    stream->packed = sp_span_skip(stream->packed, in.pos);
    stream->inside_frame = result != 0;
    *count = out.pos;
    return true;
}

/* Passes over padding between frames, as on tape, and the few bytes that a transfer may add to the
 * last one. More may be a frame whose start is damaged. */
static bool skip_stray_bytes(SpStream *stream, GError **error)
{
    for (; stream->packed.length; stream->packed = sp_span_skip(stream->packed, 1)) {
        unsigned char byte = (unsigned char)stream->packed.data[0];
        bool starts_frame =
            stream->codec == CODEC_GZIP ? byte == 0x1f : byte == 0x28 || byte >> 4 == 5;
        if (starts_frame && stream->n_stray_bytes == 0)
            break;
        stream->n_stray_bytes += byte != 0;
    }
    return stream->n_stray_bytes <= MAX_STRAY_BYTES ||
           sp_fail_at(error, stream->path, 0, "the %s data is corrupt, or other data follows it",
                      stream->codec == CODEC_GZIP ? "gzip" : "zstd");
}

bool sp_stream_read(SpStream *stream, char *buffer, size_t capacity, size_t *count, GError **error)
{
    *count = 0;
    if (stream->codec == CODEC_PLAIN)
        return read_source(stream, buffer, capacity, count, error);
    if (stream->codec == CODEC_UNKNOWN && !read_first(stream, buffer, capacity, count, error))
        return false;

    while (stream->codec != CODEC_PLAIN) {
        if (stream->packed.length == 0) {
            stream->packed.data = stream->packed_buffer;
            if (!read_source(stream, stream->packed_buffer, PACKED_BUFFER_SIZE,
                             &stream->packed.length, error))
                return false;
        }
        bool starved = stream->packed.length == 0;
        if (!stream->inside_frame && !skip_stray_bytes(stream, error))
            return false;
        bool ok = stream->codec == CODEC_GZIP ? inflate_some(stream, buffer, capacity, count, error)
                                              : unzstd_some(stream, buffer, capacity, count, error);
        if (!ok || *count || starved)
            return ok;
    }
    return true;
}

const char *sp_stream_path(const SpStream *stream)
{
    return stream->path;
}

bool sp_stream_was_cut(const SpStream *stream)
{
    return stream->source_ended && stream->packed.length == 0 && stream->inside_frame;
}

int sp_stream_plain_file(const SpStream *stream)
{
    return stream->codec == CODEC_PLAIN && stream->size ? stream->fd : -1;
}

uint64_t sp_stream_size(const SpStream *stream)
{
    return stream->size;
}

uint64_t sp_stream_position(const SpStream *stream)
{
    return stream->position;
}

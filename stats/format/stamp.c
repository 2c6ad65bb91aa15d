#include "stats/format/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stats/format/elf/symbols.h"
#include "util/guard.h"

/* How much of each end is digested. A trace ends with its last ticks or with gzip's checksum, and
 * an ELF file has its build ID at the start and its symbols at the end. */
#define TRACE_END_SIZE (16 * 1024)
#define BINARY_END_SIZE (512 * 1024)

#define DIGEST_LENGTH 32

/* A trace's digest goes on with that of its first bytes, unpacked, which outlasts compressing it.
 */
#define TRACE_START_SIZE ((size_t)256 * 1024)
#define START_DIGEST_LENGTH 16

bool sp_is_pipe(const char *path)
{
    struct stat status;
    return g_str_equal(path, "-") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool digest_ends(SpStamp *stamp, int fd, size_t end_size)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    stamp->size = (uint64_t)status.st_size;

    g_autofree guchar *ends = g_malloc(2 * end_size);
    ssize_t head = pread(fd, ends, end_size, 0);
    if (head < 0)
        return false;
    ssize_t tail = pread(fd, ends + head, end_size, MAX(status.st_size - (off_t)end_size, head));
    if (tail < 0)
        return false;
    stamp->digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, ends, (size_t)(head + tail));
    stamp->digest[DIGEST_LENGTH] = '\0';
    return true;
}

static bool stamp_file(SpStamp *stamp, const char *path, size_t end_size, GError **error)
{
    if (sp_is_pipe(path)) {
        stamp->name = g_strdup(SP_PIPE_NAME);
        stamp->digest = g_strdup(SP_PIPE_DIGEST);
        return true;
    }
    stamp->name = g_path_get_basename(path);
    sp_guard_file(path);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool stamped = (fd >= 0 && digest_ends(stamp, fd, end_size)) ||
                   sp_fail_at(error, path, 0, "%s", g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return stamped;
}

bool sp_stamp_trace(SpStamp *stamp, const char *path, GError **error)
{
    return stamp_file(stamp, path, TRACE_END_SIZE, error);
}

void sp_stamp_add_start(SpStamp *stamp, const char *path)
{
    g_autoptr(SpInput) input = sp_is_pipe(path) ? NULL : sp_input_open(path, NULL);
    if (!input)
        return;
    g_autofree char *start = g_malloc(TRACE_START_SIZE);
    size_t size = sp_input_read(input, start, TRACE_START_SIZE);
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)start, size);
    g_autofree char *of_ends = stamp->digest;
    stamp->digest = g_strdup_printf("%s+%.*s", of_ends, START_DIGEST_LENGTH, digest);
}

bool sp_stamps_start_alike(const SpStamp *a, const SpStamp *b)
{
    const char *start = strchr(a->digest, '+');
    return start && g_strcmp0(start, strchr(b->digest, '+')) == 0;
}

static bool stamp_binary(SpStamp *stamp, const char *argument, GError **error)
{
    g_autofree char *path = g_strndup(argument, sp_elf_path_length(argument));
    const char *at = argument + strlen(path);
    if (*at && !sp_parse_hex(sp_span_of(at + 1), &stamp->base))
        return sp_fail(error, "--binary: '%s' is not a load address such as 0x400000", at + 1);
    return stamp_file(stamp, path, BINARY_END_SIZE, error);
}

SpOrigin *sp_origin_for_options(const SpReadOptions *options, GError **error)
{
    g_autoptr(SpOrigin) origin = sp_origin_new();
    origin->from_tick = options->from_tick;
    origin->to_tick = options->to_tick;
    origin->roi = g_strdup(options->roi);
    origin->split = g_strdup(options->split);
    origin->has_time_axis = options->interval.given || options->timeline;
    for (guint i = 0; options->binaries && options->binaries[i]; i++) {
        g_array_append_vals(origin->binaries, &(SpStamp){0}, 1);
        if (!stamp_binary(sp_stamp_at(origin->binaries, i), options->binaries[i], error))
            return NULL;
    }
    return g_steal_pointer(&origin);
}

#include "stats/format/chrome/event_queue.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define RUN_LENGTH (1 << 17) /* events that are sorted in memory at once */
#define READ_LENGTH 512      /* events that are read back from a run at once */

/* A sorted stretch of the file, and the part of it that is in memory. */
typedef struct {
    off_t offset;
    size_t n_unread;
    SpChromeEvent *next;
    SpChromeEvent *end;
    SpChromeEvent *buffer;
} Run;

struct SpChromeQueue {
    SpChromeEvent *events;
    SpChromeEvent *spare;
    size_t count;
    int file;
    off_t file_size;
    int failure;  /* an errno */
    GArray *runs; /* of Run; a heap, once reading has begun */
    bool is_reading;
};

SpChromeQueue *sp_chrome_queue_new(void)
{
    SpChromeQueue *queue = g_new0(SpChromeQueue, 1);
    queue->events = g_new(SpChromeEvent, RUN_LENGTH);
    queue->spare = g_new(SpChromeEvent, RUN_LENGTH / 2);
    queue->file = -1;
    queue->runs = g_array_new(false, false, sizeof(Run));
    return queue;
}

void sp_chrome_queue_free(SpChromeQueue *queue)
{
    for (guint i = 0; i < queue->runs->len; i++)
        g_free(g_array_index(queue->runs, Run, i).buffer);
    g_array_unref(queue->runs);
    if (queue->file >= 0)
        close(queue->file);
    g_free(queue->events);
    g_free(queue->spare);
    g_free(queue);
}

static inline bool precedes(const SpChromeEvent *a, const SpChromeEvent *b)
{
    if (a->track != b->track)
        return a->track < b->track;
    if (a->start != b->start)
        return a->start < b->start;
    return a->rank != b->rank ? a->rank < b->rank : a->order < b->order;
}

/* A merge sort of our own, as traces are nearly in order and qsort() gains nothing from that. */
static void sort(SpChromeEvent *events, size_t count, SpChromeEvent *spare)
{
    if (count < 2)
        return;
    SpChromeEvent *right = events + count / 2;
    const SpChromeEvent *right_end = events + count;
    sort(events, count / 2, spare);
    sort(right, count - count / 2, spare);

    SpChromeEvent *out = right;
    while (out > events && precedes(right, out - 1))
        out--;
    const SpChromeEvent *left = spare;
    const SpChromeEvent *left_end = spare + (right - out);
    if (out < right)
        memcpy(spare, out, (size_t)(right - out) * sizeof *out);
    while (left < left_end)
        *out++ = right < right_end && precedes(right, left) ? *right++ : *left++;
}

static int open_temporary_file(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "stats-profile-XXXXXX", NULL);
    int file = g_mkstemp(path);
    if (file >= 0)
        unlink(path);
    return file;
}

static void spill(SpChromeQueue *queue)
{
    sort(queue->events, queue->count, queue->spare);
    Run run = {.offset = queue->file_size, .n_unread = queue->count};
    size_t size = queue->count * sizeof(SpChromeEvent);
    queue->count = 0;
    if (queue->failure)
        return;
    if (queue->file < 0)
        queue->file = open_temporary_file();
    ssize_t written = queue->file < 0 ? -1 : write(queue->file, queue->events, size);
    if (written != (ssize_t)size) {
        queue->failure = written < 0 ? errno : ENOSPC;
        return;
    }
    queue->file_size += written;
    g_array_append_val(queue->runs, run);
}

void sp_chrome_queue_add(SpChromeQueue *queue, const SpChromeEvent *event)
{
    if (queue->count == RUN_LENGTH)
        spill(queue);
    queue->events[queue->count++] = *event;
}

/* False if the run has no more. */
static bool refill(SpChromeQueue *queue, Run *run)
{
    size_t count = MIN(run->n_unread, READ_LENGTH);
    size_t size = count * sizeof(SpChromeEvent);
    if (count == 0)
        return false;
    if (!run->buffer)
        run->buffer = g_new(SpChromeEvent, READ_LENGTH);
    if (pread(queue->file, run->buffer, size, run->offset) != (ssize_t)size) {
        queue->failure = EIO;
        return false;
    }
    run->offset += (off_t)size;
    run->n_unread -= count;
    run->next = run->buffer;
    run->end = run->buffer + count;
    return true;
}

static void sift_down(GArray *heap, guint at)
{
    Run *runs = &g_array_index(heap, Run, 0);
    for (guint child; (child = 2 * at + 1) < heap->len; at = child) {
        child += child + 1 < heap->len && precedes(runs[child + 1].next, runs[child].next);
        if (!precedes(runs[child].next, runs[at].next))
            return;
        Run parent = runs[at];
        runs[at] = runs[child];
        runs[child] = parent;
    }
}

static void start_reading(SpChromeQueue *queue)
{
    queue->is_reading = true;
    for (guint i = 0; i < queue->runs->len; i++)
        refill(queue, &g_array_index(queue->runs, Run, i));
    sort(queue->events, queue->count, queue->spare);
    Run in_memory = {.next = queue->events, .end = queue->events + queue->count};
    if (queue->count)
        g_array_append_val(queue->runs, in_memory);
    for (guint i = queue->runs->len; i > 0 && !queue->failure; i--)
        sift_down(queue->runs, i - 1);
}

bool sp_chrome_queue_next(SpChromeQueue *queue, SpChromeEvent *event)
{
    if (!queue->is_reading)
        start_reading(queue);
    if (queue->runs->len == 0 || queue->failure)
        return false;
    Run *first = &g_array_index(queue->runs, Run, 0);
    *event = *first->next++;
    if (first->next == first->end && !refill(queue, first)) {
        g_free(first->buffer);
        g_array_remove_index_fast(queue->runs, 0);
    }
    sift_down(queue->runs, 0);
    return true;
}

bool sp_chrome_queue_check(const SpChromeQueue *queue, GError **error)
{
    return !queue->failure ||
           sp_fail(error, "can't sort the events in %s: %s; set TMPDIR to a directory with room",
                   g_get_tmp_dir(), g_strerror(queue->failure));
}

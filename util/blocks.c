#include "util/blocks.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "util/pool.h"

/* One thread at a time can read a pipe or decompress, and it can't keep more than this busy. */
#define MAX_STREAM_THREADS 3

/* About the time that a block takes. Waking from a sleep takes a good part of that again. */
#define MICROSECONDS_BEFORE_SLEEP 200

/* Some AMD processors copy from the page cache at a quarter of their speed when the target is 16
 * bytes into a page, which is just where malloc() puts a large block. */
#define BUFFER_ALIGNMENT 64

#define HEAD_SIZE 4096 /* shows how the lines end */

typedef struct {
    SpBlock block;
    char *memory; /* holds the text */
    bool is_full;
    uint64_t number; /* of the block, in the file */
    int failure;     /* errno of a read at an offset */
} Slot;

typedef struct {
    SpInput *input;
    const SpBlockWork *work;
    bool is_seekable; /* so that the threads can read at the same time */

    pthread_mutex_t lock; /* for the rest, but for the slots, which are each one thread's */
    pthread_cond_t changed;
    atomic_uint n_changes;
    Slot *slots;
    unsigned n_slots;
    uint64_t n_claimed;
    uint64_t n_delivered;
    uint64_t n_blocks; /* UINT64_MAX until one has come out short */
    bool is_reading;
    int failure;
} Pipeline;

static void read_block(Pipeline *pipeline, Slot *slot)
{
    size_t size = pipeline->work->block_size;
    if (!slot->memory)
        slot->memory = g_malloc(BUFFER_ALIGNMENT + size + SP_BLOCK_PADDING);
    char *buffer = slot->memory + -(uintptr_t)slot->memory % BUFFER_ALIGNMENT;
    size_t length = pipeline->is_seekable ? sp_input_read_at(pipeline->input, slot->number * size,
                                                             buffer, size, &slot->failure)
                                          : sp_input_read(pipeline->input, buffer, size);
    memset(buffer + length, 0, SP_BLOCK_PADDING);
    slot->block.text = (SpSpan){buffer, length};
}

static void announce_change(Pipeline *pipeline)
{
    pipeline->n_changes++;
    pthread_cond_broadcast(&pipeline->changed);
}

static void await_change(Pipeline *pipeline)
{
    unsigned seen = pipeline->n_changes;
    pthread_mutex_unlock(&pipeline->lock);
    gint64 deadline = g_get_monotonic_time() + MICROSECONDS_BEFORE_SLEEP;
    while (pipeline->n_changes == seen && g_get_monotonic_time() < deadline)
        sched_yield();
    pthread_mutex_lock(&pipeline->lock);
    if (pipeline->n_changes == seen)
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
}

/* A thread takes its own blocks all the way, as moving a block and what was made of it to another
 * core's cache costs more than waiting does. Each try_ function is called with the lock, lets go of
 * it while it works, and is false if there was nothing of its kind to do. */

static bool try_read(Pipeline *pipeline, Slot *slots, unsigned worker)
{
    Slot *slot = slots;
    while (slot < slots + SP_SLOTS_PER_THREAD && slot->is_full)
        slot++;
    if (slot == slots + SP_SLOTS_PER_THREAD || pipeline->is_reading ||
        pipeline->n_claimed >= pipeline->n_blocks)
        return false;
    slot->number = pipeline->n_claimed++;
    pipeline->is_reading = !pipeline->is_seekable;
    pthread_mutex_unlock(&pipeline->lock);
    read_block(pipeline, slot);

    pthread_mutex_lock(&pipeline->lock);
    pipeline->is_reading = false;
    if (slot->block.text.length < pipeline->work->block_size)
        pipeline->n_blocks = MIN(pipeline->n_blocks, slot->number + 1);
    announce_change(pipeline);
    pthread_mutex_unlock(&pipeline->lock);

    pipeline->work->work(&slot->block, worker, pipeline->work->data);
    slot->is_full = true;
    pthread_mutex_lock(&pipeline->lock);
    return true;
}

static bool try_deliver(Pipeline *pipeline, Slot *slots)
{
    for (Slot *slot = slots; slot < slots + SP_SLOTS_PER_THREAD; slot++) {
        if (!slot->is_full || slot->number != pipeline->n_delivered)
            continue;
        pipeline->failure = slot->failure;
        pthread_mutex_unlock(&pipeline->lock);
        pipeline->work->deliver(&slot->block, pipeline->work->data);
        slot->is_full = false;
        pthread_mutex_lock(&pipeline->lock);
        pipeline->n_delivered++;
        announce_change(pipeline);
        return true;
    }
    return false;
}

static void run_worker(size_t index G_GNUC_UNUSED, unsigned worker, void *data)
{
    Pipeline *pipeline = data;
    Slot *slots = &pipeline->slots[(size_t)worker * SP_SLOTS_PER_THREAD];
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->n_delivered < pipeline->n_blocks) {
        if (!try_deliver(pipeline, slots) && !try_read(pipeline, slots, worker))
            await_change(pipeline);
    }
    announce_change(pipeline);
    pthread_mutex_unlock(&pipeline->lock);
}

void sp_read_blocks(SpInput *input, const SpBlockWork *work)
{
    sp_input_peek_text(input, HEAD_SIZE);
    bool is_seekable = sp_input_is_seekable(input);
    unsigned threads = is_seekable ? work->threads : MIN(work->threads, MAX_STREAM_THREADS);
    Pipeline pipeline = {
        .input = input,
        .work = work,
        .is_seekable = is_seekable,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .n_slots = threads * SP_SLOTS_PER_THREAD,
        .n_blocks = UINT64_MAX,
    };
    pipeline.slots = g_new0(Slot, pipeline.n_slots);
    for (unsigned i = 0; i < pipeline.n_slots; i++)
        pipeline.slots[i].block.slot = i;

    sp_pool_run(
        &(SpTasks){.count = threads, .threads = threads, .work = run_worker, .data = &pipeline});
    if (is_seekable)
        sp_input_end(input, pipeline.failure);

    for (unsigned i = 0; i < pipeline.n_slots; i++)
        g_free(pipeline.slots[i].memory);
    g_free(pipeline.slots);
}

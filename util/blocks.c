#include "util/blocks.h"

#include <pthread.h>

#include "util/pool.h"

/* One thread at a time can read a pipe or decompress, and it can't keep more than this busy. */
#define MAX_STREAM_THREADS 3

/* That thread sets the pace, and waking another takes its time, so it lets a few blocks gather. */
#define BLOCKS_PER_WAKING 3

/* Some AMD processors copy from the page cache at a quarter of their speed when the target is 16
 * bytes into a page, which is just where malloc() puts a large block. */
#define BUFFER_ALIGNMENT 64

typedef enum {
    SLOT_FREE,
    SLOT_BUSY,
    SLOT_READ,
    SLOT_WORKED,
} SlotState;

typedef struct {
    SpBlock block;
    char *memory; /* holds the text */
    SlotState state;
    uint64_t number; /* of the block, in the file */
    int failure;     /* errno of a read at an offset */
} Slot;

typedef struct {
    SpInput *input;
    const SpBlockWork *work;
    bool is_seekable; /* so that each thread reads its own blocks, into its own cache */

    pthread_mutex_t lock; /* for the rest, and for the slots' states and numbers */
    pthread_cond_t changed;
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

static Slot *oldest_in_state(const Pipeline *pipeline, SlotState state)
{
    Slot *oldest = NULL;
    for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->n_slots; slot++) {
        if (slot->state == state && (!oldest || slot->number < oldest->number))
            oldest = slot;
    }
    return oldest;
}

/* A thread that reads its own blocks also delivers them, as all that it made of them is still in
 * its cache, and moving that to another core would cost more than waiting. */
static bool may_use(const Pipeline *pipeline, const Slot *slot, unsigned worker)
{
    return !pipeline->is_seekable || slot->block.slot / SP_SLOTS_PER_THREAD == worker;
}

/* A thread's own slots come first. */
static Slot *free_slot(const Pipeline *pipeline, unsigned worker)
{
    for (unsigned i = 0; i < pipeline->n_slots; i++) {
        Slot *slot = &pipeline->slots[(worker * SP_SLOTS_PER_THREAD + i) % pipeline->n_slots];
        if (slot->state == SLOT_FREE && may_use(pipeline, slot, worker))
            return slot;
    }
    return NULL;
}

/* Each try_ function is called with the lock, lets go of it while it works, and is false if there
 * was nothing of its kind to do. */

static bool try_read(Pipeline *pipeline, unsigned worker)
{
    if (pipeline->is_reading || pipeline->n_claimed >= pipeline->n_blocks)
        return false;
    Slot *slot = free_slot(pipeline, worker);
    if (!slot)
        return false;
    slot->state = SLOT_BUSY;
    slot->number = pipeline->n_claimed++;
    pipeline->is_reading = !pipeline->is_seekable;

    pthread_mutex_unlock(&pipeline->lock);
    if (!pipeline->is_seekable && slot->number % BLOCKS_PER_WAKING == 0)
        pthread_cond_signal(&pipeline->changed);
    read_block(pipeline, slot);
    if (pipeline->is_seekable)
        pipeline->work->work(&slot->block, worker, pipeline->work->data);
    pthread_mutex_lock(&pipeline->lock);

    pipeline->is_reading = false;
    slot->state = pipeline->is_seekable ? SLOT_WORKED : SLOT_READ;
    if (slot->block.text.length < pipeline->work->block_size)
        pipeline->n_blocks = MIN(pipeline->n_blocks, slot->number + 1);
    return true;
}

static bool try_work(Pipeline *pipeline, unsigned worker)
{
    Slot *slot = oldest_in_state(pipeline, SLOT_READ);
    if (!slot)
        return false;
    slot->state = SLOT_BUSY;
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->work->work(&slot->block, worker, pipeline->work->data);
    pthread_mutex_lock(&pipeline->lock);
    slot->state = SLOT_WORKED;
    return true;
}

static bool try_deliver(Pipeline *pipeline, unsigned worker)
{
    Slot *slot = oldest_in_state(pipeline, SLOT_WORKED);
    if (!slot || slot->number != pipeline->n_delivered || !may_use(pipeline, slot, worker))
        return false;
    slot->state = SLOT_BUSY;
    pipeline->failure = slot->failure;
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->work->deliver(&slot->block, pipeline->work->data);
    pthread_mutex_lock(&pipeline->lock);
    slot->state = SLOT_FREE;
    pipeline->n_delivered++;
    pthread_cond_broadcast(&pipeline->changed);
    return true;
}

/* Whatever only one thread can do at a time comes first, as all the rest waits for it. */
static void run_worker(size_t index G_GNUC_UNUSED, unsigned worker, void *data)
{
    Pipeline *pipeline = data;
    bool feeds_others = !pipeline->is_seekable && pipeline->n_slots > SP_SLOTS_PER_THREAD;
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->n_delivered < pipeline->n_blocks) {
        if (!(feeds_others && try_read(pipeline, worker)) && !try_deliver(pipeline, worker) &&
            !try_work(pipeline, worker) && !try_read(pipeline, worker))
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    }
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->lock);
}

void sp_read_blocks(SpInput *input, const SpBlockWork *work)
{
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

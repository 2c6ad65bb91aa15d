/* Reads one large text on several threads: blocks are worked on in any order, and delivered in
 * the order of the file. They are cut at fixed sizes, not at line ends. */
#pragma once

#include "util/input.h"

#define SP_BLOCK_PADDING 128
#define SP_SLOTS_PER_THREAD 4

typedef struct {
    SpSpan text;   /* followed by SP_BLOCK_PADDING readable bytes; lasts until it is delivered */
    unsigned slot; /* below threads × SP_SLOTS_PER_THREAD, for keeping the result until then */
} SpBlock;

typedef struct {
    size_t block_size;
    unsigned threads;

    /* `worker` is below `threads`. Each gets its blocks in the order of the file. */
    void (*work)(const SpBlock *block, unsigned worker, void *data);

    /* One call at a time, on any of the threads. */
    void (*deliver)(const SpBlock *block, void *data);

    void *data;
} SpBlockWork;

/* Reads all that is left of `input`. As ever, sp_input_finish() tells whether a read failed. */
void sp_read_blocks(SpInput *input, const SpBlockWork *work);

/* Sorts any number of timed events in flat memory, by way of a temporary file if they are many. */
#pragma once

#include "util/error.h"

typedef enum {
    SP_CHROME_SPAN, /* an event with both its ends */
    SP_CHROME_BEGIN,
    SP_CHROME_END,
    SP_CHROME_UNFINISHED, /* an X event that had not ended */
} SpChromeEventKind;

/* Events come out in order of their first four fields. */
typedef struct {
    int64_t track; /* a thread's index, or a negative hash for an asynchronous operation */
    int64_t start;
    int64_t rank;
    int64_t order;
    uint32_t name;
    uint16_t thread;
    uint16_t kind; /* an SpChromeEventKind */
} SpChromeEvent;

typedef struct SpChromeQueue SpChromeQueue;

SpChromeQueue *sp_chrome_queue_new(void);
void sp_chrome_queue_free(SpChromeQueue *queue);

void sp_chrome_queue_add(SpChromeQueue *queue, const SpChromeEvent *event);

/* The next event in order; false at the end. None may be added after the first call. */
bool sp_chrome_queue_next(SpChromeQueue *queue, SpChromeEvent *event);

/* Fails if the temporary file did, and events were lost. */
bool sp_chrome_queue_check(const SpChromeQueue *queue, GError **error);

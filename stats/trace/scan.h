/* Turns whole lines of a trace into events. Every scanner gives the same result. */
#pragma once

#include "stats/trace/site_cache.h"

typedef enum {
    SP_SCANNER_PLAIN,    /* parses every line: the reference */
    SP_SCANNER_PORTABLE, /* guesses each line from the last, and checks with the C library */
    SP_SCANNER_AVX2,     /* the same, with its own vector code */
} SpScanner;

/* The fastest that this processor can run. It can run those before it too. */
SpScanner sp_best_scanner(void);

/* Starts zeroed. */
typedef struct {
    SpEvent *items;
    size_t count;
    size_t capacity;
    uint64_t n_lines; /* of any kind */
    SpArena scratch;  /* the parsed lines of the sites that are new */
} SpEvents;

void sp_events_clear(SpEvents *events);

/* Replaces `events` by those of `lines`, which end with LF and are followed by SP_KEY_PADDING
 * readable bytes. Their sites belong to `cache`; a new one's `line` lasts only as long as the
 * events and `lines` do. */
void sp_scan(SpScanner scanner, SpSiteCache *cache, SpSpan lines, SpEvents *events);

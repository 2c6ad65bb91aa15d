/* What scanners make of a block of text, for replay in order. */
#pragma once

#include "stats/trace/code_map.h"

typedef struct SpThread SpThread;

/* All that is the same each time one CPU's thread runs one instruction or micro-op. */
typedef struct {
    SpThread *thread; /* NULL until the replay first meets the site, and fills in these two */
    SpPlace place;
    SpExecLine line;
} SpSite;

typedef struct {
    uint64_t tick;
    SpSite *site;
} SpEvent;

/* What scanners make of a block of text, for replay in order. */
#pragma once

#include "stats/trace/code_map.h"

typedef struct SpThread SpThread;

/* All that is the same each time one CPU's thread runs one instruction or micro-op. */
typedef struct {
    SpThread *thread; /* NULL until the replay first meets the site, and fills in these two */
    SpPlace place;
    SpOperation operation;
    const SpExecLine *line; /* only for that meeting; NULL for a dispatch or a retirement */
} SpSite;

typedef struct {
    uint64_t tick;
    SpSite *site;
    union {
        const char *end;   /* of an Exec line, whose results are read only where they matter */
        uint64_t sequence; /* of a fetch */
    };
} SpEvent;

/* An event that needs neither its text nor its scanner any more, so it can wait for later ones. */
typedef struct {
    SpSite site;
    uint64_t tick;
    uint64_t sequence; /* this and the rest are 0 where they are unknown or not needed */
    uint64_t address;
    uint64_t dispatched;
    uint64_t committed;
    bool is_heading; /* the line of an instruction whose micro-ops follow it */
} SpOp;

/* Whether an Exec line and a fetch of O3PipeView are of one instruction. Both have its fetch tick.
 */
static inline bool sp_op_is_recorded_by(const SpOp *op, const SpOp *fetch)
{
    const SpPlace *place = &op->site.place;
    return op->tick == fetch->tick && (!op->sequence || op->sequence == fetch->sequence) &&
           (place->pc == fetch->site.place.pc || place->space == SP_SPACE_UNKNOWN);
}

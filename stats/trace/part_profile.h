/* Turns the parts of a ledger into profiles, each in time that follows its own size. */
#pragma once

#include "stats/trace/ledger.h"

/* What a trace's flags let it tell. */
typedef struct {
    bool has_ticks;
    bool has_uops;
    bool has_classes;
    bool has_stacks;
} SpExecContents;

/* Start it zeroed but for the first two fields. */
typedef struct {
    const SpLedger *ledger;
    SpExecContents contents;
    SpNodeId *copies; /* by node; all 0 between profiles */
} SpPartReader;

/* NULL if nothing was charged to the part. */
SpProfile *sp_part_profile(SpPartReader *reader, uint32_t part, const char *name);

void sp_part_reader_clear(SpPartReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpPartReader, sp_part_reader_clear)

/* The results of ChampSim's region of interest. Its text and its JSON, of any version, are read
 * into this, and so get the same names. */
#pragma once

#include "stats/format/stat_sink.h"

#define SP_CHAMPSIM_MAX_CPUS 1024
#define SP_CHAMPSIM_MAX_CACHES 16384
#define SP_CHAMPSIM_MAX_CHANNELS 1024
#define SP_CHAMPSIM_NAME_SIZE 64

typedef enum {
    SP_ACCESS_LOAD,
    SP_ACCESS_RFO,
    SP_ACCESS_PREFETCH,
    SP_ACCESS_WRITE,
    SP_ACCESS_WRITEBACK, /* what WRITE was called while stores were still RFOs */
    SP_ACCESS_TRANSLATION,
    SP_ACCESS_TYPES,
} SpAccessType;

#define SP_BRANCH_TYPES 8

extern const char *const sp_access_type_names[SP_ACCESS_TYPES];
extern const char *const sp_branch_type_names[SP_BRANCH_TYPES];

/* In all of these, what a version doesn't print is absent. */

typedef struct {
    SpValue instructions;
    SpValue cycles;
    SpValue branch_accuracy; /* in percent */
    SpValue branch_mpki;
    SpValue rob_at_mispredict;
    SpValue branch_counts[SP_BRANCH_TYPES];
    SpValue branch_misses[SP_BRANCH_TYPES];
    SpValue branch_mpkis[SP_BRANCH_TYPES];
} SpChampSimCpu;

typedef struct {
    SpValue hit;
    SpValue miss;
    SpValue mshr_merge;
} SpAccessCounts;

/* One cache as one CPU used it. The rest of its numbers are the whole cache's. */
typedef struct {
    char name[SP_CHAMPSIM_NAME_SIZE]; /* as printed: L1D, cpu0_L1D or LLC */
    bool is_unwanted;                 /* so its numbers were not read */
    uint64_t cpu;
    SpAccessCounts counts[SP_ACCESS_TYPES];

    SpValue prefetch_requested;
    SpValue prefetch_issued;
    SpValue prefetch_useful;
    SpValue prefetch_useless;
    SpValue miss_latency;
} SpChampSimCache;

typedef struct {
    SpValue read_hits;
    SpValue read_misses;
    SpValue write_hits;
    SpValue write_misses;
    SpValue write_queue_full;
    SpValue congested_cycles; /* on average */
    SpValue refreshes;
} SpChampSimChannel;

typedef struct {
    GArray *cpus;
    GArray *caches;
    GArray *channels;
} SpRegion;

SpRegion sp_region_new(void);
void sp_region_empty(SpRegion *region);
void sp_region_clear(SpRegion *region);

/* Each adds what isn't there yet. NULL, with an error, past the limits above. */
SpChampSimCpu *sp_region_cpu(SpRegion *region, uint64_t number, GError **error);
SpChampSimChannel *sp_region_channel(SpRegion *region, uint64_t number, GError **error);
SpChampSimCache *sp_region_add_cache(SpRegion *region, SpSpan name, uint64_t cpu, GError **error);

/* Fails unless every CPU ran some instructions. */
bool sp_region_put(SpRegion *region, SpStatSink *sink, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpRegion, sp_region_clear)

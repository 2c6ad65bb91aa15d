/* The lines of ChampSim's text after "Region of Interest Statistics". Prefetchers and replacement
 * policies print their own among them, and those are passed over. */
#pragma once

#include "stats/format/champsim/region.h"

/* Starts zeroed but for `region` and `sink`. */
typedef struct {
    SpRegion *region;
    SpStatSink *sink;       /* says which caches are wanted */
    uint64_t cpu;           /* that the last line about one named */
    SpChampSimCache *cache; /* that the last line TOTAL began */
    bool is_by_cpu;         /* each CPU's line is followed by its own caches */
    bool in_dram;
    uint64_t channel;
    bool in_write_queue;
    bool has_dram_end; /* the last channel's last line has been read */
} SpRegionLines;

/* An error has no place. */
bool sp_region_read_line(SpRegionLines *lines, SpSpan line, GError **error);

/* Whether the lines so far reach the end of the results. */
bool sp_region_lines_are_whole(const SpRegionLines *lines);

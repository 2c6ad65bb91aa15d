/* What the config.ini beside a trace says of its CPUs. */
#pragma once

#include "stats/trace/cpu.h"

typedef struct {
    SpStamps stamps; /* of its Exec lines alone; undecided if this is no CPU of a known model */
    uint32_t front_end_cycles;
    uint32_t reorder_buffer_size;
    bool is_full_system; /* only the section `root` says */
} SpCpuConfig;

/* The name of a section → SpCpuConfig. Empty if there is no such file, or it can't be read. */
GHashTable *sp_cpu_configs_beside(const char *trace);

#include "stats/trace/cpu.h"

SpCpu *sp_cpu_new(SpSpan name, uint32_t index)
{
    SpCpu *cpu = g_new(SpCpu, 1);
    *cpu = (SpCpu){
        .name = g_strndup(name.length ? name.data : "", name.length),
        .index = index,
        .shortest_latency = UINT64_MAX,
    };
    return cpu;
}

void sp_cpu_free(SpCpu *cpu)
{
    g_free(cpu->name);
    g_free(cpu->committing);
    g_free(cpu);
}

#include "stats/format/champsim/region.h"

#include <math.h>

#include "stats/format/champsim/caches.h"
#include "stats/format/limits.h"

const char *const sp_access_type_names[SP_ACCESS_TYPES] = {
    "LOAD", "RFO", "PREFETCH", "WRITE", "WRITEBACK", "TRANSLATION",
};

const char *const sp_branch_type_names[SP_BRANCH_TYPES] = {
    "NOT_BRANCH",         "BRANCH_DIRECT_JUMP",   "BRANCH_INDIRECT", "BRANCH_CONDITIONAL",
    "BRANCH_DIRECT_CALL", "BRANCH_INDIRECT_CALL", "BRANCH_RETURN",   "BRANCH_OTHER",
};

SpRegion sp_region_new(void)
{
    return (SpRegion){g_array_new(false, true, sizeof(SpChampSimCpu)),
                      g_array_sized_new(false, true, sizeof(SpChampSimCache), 8),
                      g_array_new(false, true, sizeof(SpChampSimChannel))};
}

void sp_region_empty(SpRegion *region)
{
    g_array_set_size(region->cpus, 0);
    g_array_set_size(region->caches, 0);
    g_array_set_size(region->channels, 0);
}

void sp_region_clear(SpRegion *region)
{
    g_array_unref(region->cpus);
    g_array_unref(region->caches);
    g_array_unref(region->channels);
}

static void *element(GArray *array, uint64_t index, size_t limit, const char *what, GError **error)
{
    if (!sp_within_limit(MIN(index, limit) + 1, limit, what, error))
        return NULL;
    if (index >= array->len)
        g_array_set_size(array, (guint)index + 1);
    return array->data + index * g_array_get_element_size(array);
}

SpChampSimCpu *sp_region_cpu(SpRegion *region, uint64_t number, GError **error)
{
    return element(region->cpus, number, SP_CHAMPSIM_MAX_CPUS, "CPUs", error);
}

SpChampSimChannel *sp_region_channel(SpRegion *region, uint64_t number, GError **error)
{
    return element(region->channels, number, SP_CHAMPSIM_MAX_CHANNELS, "channels", error);
}

SpChampSimCache *sp_region_add_cache(SpRegion *region, SpSpan name, uint64_t cpu, GError **error)
{
    if (!sp_within_limit(name.length, SP_CHAMPSIM_NAME_SIZE - 1, "bytes in a cache's name", error))
        return NULL;
    SpChampSimCache *cache = element(region->caches, region->caches->len, SP_CHAMPSIM_MAX_CACHES,
                                     "caches, counted for each CPU", error);
    if (cache) {
        memcpy(cache->name, name.data, name.length);
        cache->cpu = cpu;
    }
    return cache;
}

static SpValue ratio_of(double part, double whole)
{
    return isfinite(part / whole) ? sp_value_real(part / whole) : SP_ABSENT;
}

/* The JSON counts mispredictions. The text has only rounded rates, which give estimates. */
static void put_branches(const SpChampSimCpu *cpu, SpStatSink *sink)
{
    double kilo_instructions = sp_value_to_double(cpu->instructions) / 1000;
    SpValue misses = SP_ABSENT;
    for (size_t type = 0; type < SP_BRANCH_TYPES; type++) {
        SpValue count = cpu->branch_misses[type];
        SpValue mpki = cpu->branch_mpkis[type];
        if (!sp_value_is_absent(count)) {
            misses = sp_value_is_absent(misses) ? count : sp_value_add(misses, count);
            mpki = ratio_of(sp_value_to_double(count), kilo_instructions);
        }
        size_t mark = sp_sink_enter(sink, ".", sp_span_of(sp_branch_type_names[type]));
        sp_sink_put_as(sink, ".", "count", cpu->branch_counts[type], "Count");
        sp_sink_put_as(sink, ".", "mispredicts", count, "Count");
        sp_sink_put_as(sink, ".", "mpki", mpki, "Ratio");
        sp_sink_leave(sink, mark);
    }
    bool is_counted = !sp_value_is_absent(misses);
    sp_sink_put_as(sink, ".", "branch_mispredicts", misses, "Count");
    sp_sink_put_as(sink, ".", "branch_mpki",
                   is_counted ? ratio_of(sp_value_to_double(misses), kilo_instructions)
                              : cpu->branch_mpki,
                   "Ratio");
    sp_sink_put_as(sink, ".", "branch_accuracy", cpu->branch_accuracy, "Ratio");
    sp_sink_put_as(sink, ".", "rob_at_mispredict", cpu->rob_at_mispredict, "Count/Count");

    double estimate = sp_value_to_double(cpu->branch_mpki) * kilo_instructions;
    double miss_rate = 1 - sp_value_to_double(cpu->branch_accuracy) / 100;
    sp_sink_put_as(sink, ".", "branch_mispredicts_estimate", ratio_of(estimate, 1), "Count");
    if (estimate > 0)
        sp_sink_put_as(sink, ".", "branches_estimate", ratio_of(estimate, miss_rate), "Count");
}

/* The printed IPC is rounded, so it is worked out again. */
static void put_cpu(const SpChampSimCpu *cpu, SpStatSink *sink)
{
    sp_sink_put_as(sink, ".", "instructions", cpu->instructions, "Count");
    sp_sink_put_as(sink, ".", "cycles", cpu->cycles, "Cycle");
    sp_sink_put_as(sink, ".", "ipc",
                   ratio_of(sp_value_to_double(cpu->instructions), sp_value_to_double(cpu->cycles)),
                   "Count/Cycle");
    put_branches(cpu, sink);
}

static void put_channel(const SpChampSimChannel *channel, SpStatSink *sink)
{
    sp_sink_put_as(sink, ".", "RQ.row_buffer_hit", channel->read_hits, "Count");
    sp_sink_put_as(sink, ".", "RQ.row_buffer_miss", channel->read_misses, "Count");
    sp_sink_put_as(sink, ".", "WQ.row_buffer_hit", channel->write_hits, "Count");
    sp_sink_put_as(sink, ".", "WQ.row_buffer_miss", channel->write_misses, "Count");
    sp_sink_put_as(sink, ".", "WQ.full", channel->write_queue_full, "Count");
    sp_sink_put_as(sink, ".", "avg_congested_cycles", channel->congested_cycles, "Cycle/Count");
    sp_sink_put_as(sink, ".", "refreshes", channel->refreshes, "Count");
}

static void put_every_stat_of_cpu(SpStatSink *sink)
{
    SpValue one = sp_value_integer(1);
    SpChampSimCpu model = {.instructions = one,
                           .cycles = one,
                           .branch_accuracy = one,
                           .branch_mpki = one,
                           .rob_at_mispredict = one};
    for (size_t type = 0; type < SP_BRANCH_TYPES; type++)
        model.branch_counts[type] = model.branch_misses[type] = one;
    put_cpu(&model, sink);
}

static void put_every_stat_of_channel(SpStatSink *sink)
{
    SpValue one = sp_value_integer(1);
    put_channel(&(SpChampSimChannel){one, one, one, one, one, one, one}, sink);
}

/* False, with the name as it was, if no stat of that part is wanted. */
static bool enter_if_wanted(SpStatSink *sink, const char *stem, uint64_t number,
                            void (*put_all)(SpStatSink *sink), size_t *mark)
{
    char name[SP_CHAMPSIM_NAME_SIZE + SP_NUMBER_SIZE];
    char digits[SP_NUMBER_SIZE];
    g_stpcpy(g_stpcpy(name, stem), sp_format_scaled(digits, false, number, 0));
    if (!sp_sink_wants_any(sink, name, put_all))
        return false;
    *mark = sp_sink_enter(sink, ".", sp_span_of(name));
    return true;
}

bool sp_region_put(SpRegion *region, SpStatSink *sink, GError **error)
{
    for (guint i = 0; i < MAX(region->cpus->len, 1); i++) {
        const SpChampSimCpu *cpu = sp_region_cpu(region, i, error);
        if (!(sp_value_to_double(cpu->instructions) > 0 && sp_value_to_double(cpu->cycles) > 0))
            return sp_fail(error, "CPU %u ran nothing in the region of interest", i);
        size_t mark;
        if (!enter_if_wanted(sink, "cpu", i, put_every_stat_of_cpu, &mark))
            continue;
        put_cpu(cpu, sink);
        sp_sink_leave(sink, mark);
    }
    sp_champsim_put_caches(region, sink);
    for (guint i = 0; i < region->channels->len; i++) {
        size_t mark;
        if (!enter_if_wanted(sink, "DRAM.channel", i, put_every_stat_of_channel, &mark))
            continue;
        put_channel(&g_array_index(region->channels, SpChampSimChannel, i), sink);
        sp_sink_leave(sink, mark);
    }
    return true;
}

#include "stats/format/champsim/caches.h"

#include <inttypes.h>

/* cpu0_L1D becomes cpu0.L1D. Until 2021, a core's own caches had no prefix. */
static void rename_cache(char name[SP_CHAMPSIM_NAME_SIZE], uint64_t cpu)
{
    static const char *const private_names[] = {"L1D", "L1I", "L2C", "ITLB", "DTLB", "STLB", NULL};
    if (g_str_has_prefix(name, "cpu")) {
        char *joint = name + strlen("cpu") + strspn(name + strlen("cpu"), "0123456789");
        if (*joint == '_')
            *joint = '.';
    } else if (g_strv_contains(private_names, name)) {
        g_autofree char *bare = g_strdup(name);
        g_snprintf(name, SP_CHAMPSIM_NAME_SIZE, "cpu%" PRIu64 ".%s", cpu, bare);
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const SpChampSimCache *)a)->name, ((const SpChampSimCache *)b)->name);
}

static void accumulate(SpValue *sum, SpValue part)
{
    if (!sp_value_is_absent(part))
        *sum = sp_value_is_absent(*sum) ? part : sp_value_add(*sum, part);
}

static void add_counts(SpAccessCounts *sum, const SpAccessCounts *part)
{
    accumulate(&sum->hit, part->hit);
    accumulate(&sum->miss, part->miss);
    accumulate(&sum->mshr_merge, part->mshr_merge);
}

/* The program's loads and stores. A WRITE is a store at the first level, and a writeback below. */
static SpAccessCounts demand_of(const SpChampSimCache *cache)
{
    SpAccessCounts demand = cache->counts[SP_ACCESS_LOAD];
    add_counts(&demand, &cache->counts[SP_ACCESS_RFO]);
    if (strstr(cache->name, "L1"))
        add_counts(&demand, &cache->counts[SP_ACCESS_WRITE]);
    return demand;
}

static void put_counts_here(SpStatSink *sink, const SpAccessCounts *counts)
{
    sp_sink_put_as(sink, ".", "access", sp_value_add(counts->hit, counts->miss), "Count");
    sp_sink_put_as(sink, ".", "hit", counts->hit, "Count");
    sp_sink_put_as(sink, ".", "miss", counts->miss, "Count");
    sp_sink_put_as(sink, ".", "mshr_merge", counts->mshr_merge, "Count");
}

static void put_every_count(SpStatSink *sink)
{
    SpValue one = sp_value_integer(1);
    put_counts_here(sink, &(SpAccessCounts){one, one, one});
}

static void put_counts(SpStatSink *sink, const char *type, const SpAccessCounts *counts)
{
    if ((sp_value_is_absent(counts->hit) && sp_value_is_absent(counts->miss)) ||
        !sp_sink_wants_any(sink, type, put_every_count))
        return;
    size_t mark = sp_sink_enter(sink, ".", sp_span_of(type));
    put_counts_here(sink, counts);
    sp_sink_leave(sink, mark);
}

/* As gem5 names a cache's requestors, so that -C can choose among them. */
static void put_shares(SpStatSink *sink, const SpChampSimCache *uses, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        SpAccessCounts demand = demand_of(&uses[i]);
        g_autofree char *access = g_strdup_printf("demand.access::cpu%" PRIu64, uses[i].cpu);
        g_autofree char *miss = g_strdup_printf("demand.miss::cpu%" PRIu64, uses[i].cpu);
        sp_sink_put_as(sink, ".", access, sp_value_add(demand.hit, demand.miss), "Count");
        sp_sink_put_as(sink, ".", miss, demand.miss, "Count");
    }
}

/* The text divides a shared cache's whole latency by one CPU's misses, which means nothing. */
static SpValue miss_latency_of(const SpChampSimCache *uses, size_t count)
{
    SpValue latency = SP_ABSENT;
    for (size_t i = 0; i < count; i++) {
        if (sp_value_compare(latency, uses[i].miss_latency) != 0)
            return SP_ABSENT;
        if (sp_value_is_absent(latency))
            latency = uses[i].miss_latency;
    }
    return latency;
}

static void put_cache(SpStatSink *sink, const SpChampSimCache *uses, size_t count, bool is_shared)
{
    SpChampSimCache sum = uses[0];
    for (size_t i = 1; i < count; i++) {
        for (SpAccessType type = 0; type < SP_ACCESS_TYPES; type++)
            add_counts(&sum.counts[type], &uses[i].counts[type]);
    }
    SpAccessCounts total = {0};
    for (SpAccessType type = 0; type < SP_ACCESS_TYPES; type++)
        add_counts(&total, &sum.counts[type]);

    put_counts(sink, "TOTAL", &total);
    for (SpAccessType type = 0; type < SP_ACCESS_TYPES; type++)
        put_counts(sink, sp_access_type_names[type], &sum.counts[type]);
    SpAccessCounts demand = demand_of(&sum);
    put_counts(sink, "demand", &demand);
    if (is_shared)
        put_shares(sink, uses, count);
    sp_sink_put_as(sink, ".", "prefetch.requested", sum.prefetch_requested, "Count");
    sp_sink_put_as(sink, ".", "prefetch.issued", sum.prefetch_issued, "Count");
    sp_sink_put_as(sink, ".", "prefetch.useful", sum.prefetch_useful, "Count");
    sp_sink_put_as(sink, ".", "prefetch.useless", sum.prefetch_useless, "Count");
    sp_sink_put_as(sink, ".", "avg_miss_latency", miss_latency_of(uses, count), "Cycle/Count");
}

static void put_every_stat(SpStatSink *sink)
{
    SpValue one = sp_value_integer(1);
    SpChampSimCache model = {.prefetch_requested = one,
                             .prefetch_issued = one,
                             .prefetch_useful = one,
                             .prefetch_useless = one,
                             .miss_latency = one};
    for (SpAccessType type = 0; type < SP_ACCESS_TYPES; type++)
        model.counts[type] = (SpAccessCounts){one, one, one};
    put_cache(sink, &model, 1, false);
}

bool sp_champsim_wants_cache(SpStatSink *sink, const SpChampSimCache *cache)
{
    char name[SP_CHAMPSIM_NAME_SIZE];
    memcpy(name, cache->name, sizeof name);
    rename_cache(name, cache->cpu);
    return !g_str_has_prefix(name, "cpu") || sp_sink_wants_any(sink, name, put_every_stat);
}

void sp_champsim_put_caches(SpRegion *region, SpStatSink *sink)
{
    SpChampSimCache *caches = (SpChampSimCache *)(void *)region->caches->data;
    size_t count = region->caches->len;
    for (size_t i = 0; i < count; i++)
        rename_cache(caches[i].name, caches[i].cpu);
    g_array_sort(region->caches, by_name);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_name(&caches[first], &caches[end]) == 0)
            end++;
        bool is_shared = region->cpus->len > 1 && !g_str_has_prefix(caches[first].name, "cpu");
        if (caches[first].is_unwanted)
            continue;
        size_t mark = sp_sink_enter(sink, ".", sp_span_of(caches[first].name));
        put_cache(sink, &caches[first], end - first, is_shared);
        sp_sink_leave(sink, mark);
    }
}

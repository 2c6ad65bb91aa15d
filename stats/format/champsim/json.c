/* ChampSim's --json: a list of phases, each with "roi" and "sim" results. */
#include "util/json.h"
#include "stats/format/champsim/region.h"
#include "stats/format/stat_format.h"

static bool detect(SpSpan head)
{
    return sp_span_starts_with(sp_span_trim(head), "[") && sp_span_find(head, "\"roi\"") &&
           (sp_span_find(head, "ROW_BUFFER_HIT") || sp_span_find(head, "\"prefetch issued\""));
}

static SpValue number_of(const SpJson *object, const char *key)
{
    return sp_json_number(sp_json_get(object, key));
}

static bool read_cpus(SpRegion *region, const SpJson *list, GError **error)
{
    SP_JSON_EACH (core, list) {
        SpChampSimCpu *cpu = sp_region_cpu(region, region->cpus->len, error);
        if (!cpu)
            return false;
        cpu->instructions = number_of(core, "instructions");
        cpu->cycles = number_of(core, "cycles");
        cpu->rob_at_mispredict = number_of(core, "Avg ROB occupancy at mispredict");
        for (size_t type = 0; type < SP_BRANCH_TYPES; type++)
            cpu->branch_misses[type] =
                number_of(sp_json_get(core, "mispredict"), sp_branch_type_names[type]);
    }
    return true;
}

static bool read_channels(SpRegion *region, const SpJson *list, GError **error)
{
    SP_JSON_EACH (item, list) {
        SpChampSimChannel *channel = sp_region_channel(region, region->channels->len, error);
        if (!channel)
            return false;
        *channel = (SpChampSimChannel){
            .read_hits = number_of(item, "RQ ROW_BUFFER_HIT"),
            .read_misses = number_of(item, "RQ ROW_BUFFER_MISS"),
            .write_hits = number_of(item, "WQ ROW_BUFFER_HIT"),
            .write_misses = number_of(item, "WQ ROW_BUFFER_MISS"),
            .congested_cycles = number_of(item, "AVG DBUS CONGESTED CYCLE"),
            .refreshes = number_of(item, "REFRESHES ISSUED"),
        };
    }
    return true;
}

/* Each count is a list, with an item for each CPU. */
static SpAccessCounts counts_of(const SpJson *lists, size_t cpu)
{
    const SpJson *merges = sp_json_get(lists, "mshr_merge");
    return (SpAccessCounts){
        sp_json_number(sp_json_at(sp_json_get(lists, "hit"), cpu)),
        sp_json_number(sp_json_at(sp_json_get(lists, "miss"), cpu)),
        sp_json_number(sp_json_at(merges ? merges : sp_json_get(lists, "miss_merge"), cpu)),
    };
}

static bool read_cache(SpRegion *region, const SpJson *item, GError **error)
{
    for (guint cpu = 0; cpu < region->cpus->len; cpu++) {
        SpChampSimCache use = {0};
        bool is_used = cpu == 0;
        for (SpAccessType type = 0; type < SP_ACCESS_TYPES; type++) {
            SpAccessCounts counts = counts_of(sp_json_get(item, sp_access_type_names[type]), cpu);
            is_used |= sp_value_to_double(sp_value_add(counts.hit, counts.miss)) > 0;
            use.counts[type] = counts;
        }
        if (!is_used)
            continue;
        SpChampSimCache *cache = sp_region_add_cache(region, sp_span_of(item->key), cpu, error);
        if (!cache)
            return false;
        memcpy(cache->counts, use.counts, sizeof use.counts);
        cache->prefetch_requested = number_of(item, "prefetch requested");
        cache->prefetch_issued = number_of(item, "prefetch issued");
        cache->prefetch_useful = number_of(item, "useful prefetch");
        cache->prefetch_useless = number_of(item, "useless prefetch");
        cache->miss_latency = number_of(item, "miss latency");
    }
    return true;
}

static bool read_phases(SpInput *input, SpStatSink *sink, GError **error)
{
    g_autofree SpJson *phases = sp_json_read(input, error);
    if (!phases)
        return false;
    const SpJson *last = sp_json_at(phases, sp_json_count(phases) - 1);
    const SpJson *results = sp_json_get_as(last, "roi", SP_JSON_OBJECT);
    g_auto(SpRegion) region = sp_region_new();
    if (!read_cpus(&region, sp_json_get(results, "cores"), error) ||
        !read_channels(&region, sp_json_get(results, "DRAM"), error))
        return false;
    SP_JSON_EACH (item, results) {
        if (sp_json_get(item, "LOAD") && !read_cache(&region, item, error))
            return sp_error_place(error, sp_input_path(input), item->line);
    }
    return sp_region_put(&region, sink, error);
}

const SpStatFormat sp_champsim_json_format = {.detect = detect, .read = read_phases};

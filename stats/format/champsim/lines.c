#include "stats/format/champsim/lines.h"

#include <math.h>

#include "stats/format/champsim/caches.h"

/* Moves past the next `label`, which ends with a colon. */
static inline bool skip_label(SpSpan *rest, const char *label)
{
    for (SpSpan ahead = *rest; ahead.length;) {
        sp_span_take(&ahead, ':');
        if (sp_span_ends_with(sp_span_between(rest->data, ahead.data), label)) {
            *rest = ahead;
            return true;
        }
    }
    return false;
}

/* A ratio of nothing is printed as - or nan. */
static SpValue take_value(SpSpan *rest)
{
    SpSpan word = sp_span_take_word(rest);
    word.length -= sp_span_ends_with(word, "%");
    SpValue value;
    if (!sp_value_parse(word, &value) || (value.kind == SP_VALUE_REAL && !isfinite(value.real)))
        return SP_ABSENT;
    return value;
}

static inline SpValue take_after(SpSpan *rest, const char *label)
{
    return skip_label(rest, label) ? take_value(rest) : SP_ABSENT;
}

static bool take_count(SpSpan *rest, const char *label, SpValue *count, GError **error)
{
    *count = take_after(rest, label);
    return (count->kind == SP_VALUE_EXACT && !count->negative && count->scale == 0) ||
           sp_fail(error, "no count follows '%s'", label);
}

static bool read_cpu_line(SpRegionLines *lines, SpSpan rest, GError **error)
{
    uint64_t number;
    if (!sp_parse_u64(sp_span_take_word(&rest), &number))
        return true;
    SpSpan word = sp_span_take_word(&rest);
    bool has_totals = sp_span_is(word, "cumulative") || sp_span_is(word, "cummulative");
    if (!has_totals && !(sp_span_is(word, "Branch") && sp_span_find(rest, "Accuracy:")))
        return true;
    SpChampSimCpu *cpu = sp_region_cpu(lines->region, number, error);
    if (!cpu)
        return false;
    lines->cpu = number;
    if (has_totals)
        return take_count(&rest, "instructions:", &cpu->instructions, error) &&
               take_count(&rest, "cycles:", &cpu->cycles, error);
    cpu->branch_accuracy = take_after(&rest, "Accuracy:");
    cpu->branch_mpki = take_after(&rest, "MPKI:");
    cpu->rob_at_mispredict = take_after(&rest, "Mispredict:");
    return true;
}

/* Until 2021 such a line had a count and a percentage, and since then it has the MPKI. */
static bool read_branch_line(SpRegionLines *lines, SpSpan label, SpSpan rest, GError **error)
{
    label.length--;
    for (size_t type = 0; type < SP_BRANCH_TYPES; type++) {
        if (!sp_span_is(label, sp_branch_type_names[type]))
            continue;
        SpChampSimCpu *cpu = sp_region_cpu(lines->region, lines->cpu, error);
        if (!cpu)
            return false;
        bool is_count = sp_span_ends_with(rest, "%");
        (is_count ? cpu->branch_counts : cpu->branch_mpkis)[type] = take_value(&rest);
    }
    return true;
}

/* "cpu1->LLC" says whose accesses follow. Before 2024, a cache had a block for each CPU in turn, or
 * one after each CPU's own line. */
static bool begin_cache(SpRegionLines *lines, SpSpan name, GError **error)
{
    lines->is_by_cpu |= lines->cpu == 0;
    uint64_t cpu = 0;
    const char *arrow = sp_span_find(name, "->");
    if (arrow && sp_span_starts_with(name, "cpu")) {
        sp_parse_u64(sp_span_between(name.data + strlen("cpu"), arrow), &cpu);
        name = sp_span_between(arrow + strlen("->"), sp_span_end(name));
    } else if (lines->is_by_cpu) {
        cpu = lines->cpu;
    } else if (lines->cache && sp_span_is(name, lines->cache->name)) {
        cpu = lines->cache->cpu + 1;
    }
    lines->cache = sp_region_add_cache(lines->region, name, cpu, error);
    if (lines->cache)
        lines->cache->is_unwanted = !sp_champsim_wants_cache(lines->sink, lines->cache);
    return lines->cache;
}

static bool read_accesses(SpRegionLines *lines, SpSpan type_name, SpSpan rest, GError **error)
{
    for (SpAccessType type = 0; type < SP_ACCESS_TYPES; type++) {
        if (!sp_span_is(type_name, sp_access_type_names[type]))
            continue;
        SpAccessCounts *counts = &lines->cache->counts[type];
        sp_span_take_word(&rest); /* the accesses, which are the hits and the misses */
        if (!take_count(&rest, "HIT:", &counts->hit, error) ||
            !take_count(&rest, "MISS:", &counts->miss, error))
            return false;
        counts->mshr_merge = take_after(&rest, "MERGE:");
        break;
    }
    return true;
}

static bool read_cache_line(SpRegionLines *lines, SpSpan name, SpSpan rest, GError **error)
{
    SpSpan subject = sp_span_take_word(&rest);
    SpSpan tail = rest;
    SpSpan label = sp_span_take_word(&rest);
    bool has_accesses = sp_span_is(label, "ACCESS:");
    if (has_accesses && sp_span_is(subject, "TOTAL"))
        return begin_cache(lines, name, error);
    SpChampSimCache *cache = lines->cache;
    if (!cache || !sp_span_ends_with(name, cache->name))
        return true;
    if (has_accesses)
        return read_accesses(lines, subject, rest, error);

    if (sp_span_is(label, "REQUESTED:")) {
        cache->prefetch_requested = take_after(&tail, "REQUESTED:");
        cache->prefetch_issued = take_after(&tail, "ISSUED:");
        cache->prefetch_useful = take_after(&tail, "USEFUL:");
        cache->prefetch_useless = take_after(&tail, "USELESS:");
    } else if (sp_span_is(subject, "AVERAGE") && sp_span_is(label, "MISS")) {
        cache->miss_latency = take_after(&rest, "LATENCY:");
    }
    return true;
}

static inline void update(SpValue *value, SpSpan line, const char *label)
{
    SpValue found = take_after(&line, label);
    if (!sp_value_is_absent(found))
        *value = found;
}

/* Versions break these lines in different places, so each label is looked for by itself. */
static bool read_dram_line(SpRegionLines *lines, SpSpan line, GError **error)
{
    SpSpan rest = line;
    SpSpan word = sp_span_take_word(&rest);
    if ((sp_span_is(word, "Channel") || sp_span_is(word, "CHANNEL")) &&
        sp_parse_u64(sp_span_take_word(&rest), &lines->channel))
        word = sp_span_take_word(&rest);
    if (word.length == 0 || sp_span_is(word, "RQ")) {
        lines->in_write_queue = lines->has_dram_end = false;
    } else if (sp_span_is(word, "WQ")) {
        lines->in_write_queue = true;
    } else if (lines->has_dram_end && !sp_span_is(word, "REFRESHES")) {
        return true;
    }
    SpChampSimChannel *channel = sp_region_channel(lines->region, lines->channel, error);
    if (!channel)
        return false;
    bool writes = lines->in_write_queue;
    update(writes ? &channel->write_hits : &channel->read_hits, line, "ROW_BUFFER_HIT:");
    update(writes ? &channel->write_misses : &channel->read_misses, line, "ROW_BUFFER_MISS:");
    update(&channel->write_queue_full, line, "FULL:");
    update(&channel->congested_cycles, line, "CYCLE:");
    update(&channel->refreshes, line, "REFRESHES ISSUED:");
    lines->has_dram_end = !sp_value_is_absent(channel->write_queue_full);
    return true;
}

/* Most lines do, when one stat is asked for. */
static bool continues_unwanted_cache(const SpRegionLines *lines, SpSpan line)
{
    if (!lines->cache || !lines->cache->is_unwanted)
        return false;
    SpSpan name = sp_span_take(&line, ' ');
    return sp_span_ends_with(name, lines->cache->name) && !sp_span_starts_with(line, "TOTAL");
}

bool sp_region_read_line(SpRegionLines *lines, SpSpan line, GError **error)
{
    if (continues_unwanted_cache(lines, line))
        return true;
    SpSpan rest = sp_span_trim(line);
    SpSpan word = sp_span_take_word(&rest);
    if (word.length == 0)
        return true;
    if (sp_span_is(word, "CPU"))
        return read_cpu_line(lines, rest, error);
    if (sp_span_ends_with(word, ":") &&
        (sp_span_starts_with(word, "BRANCH") || sp_span_is(word, "NOT_BRANCH:")))
        return read_branch_line(lines, word, rest, error);
    if (sp_span_is(word, "DRAM") && sp_span_is(rest, " Statistics")) {
        lines->in_dram = true;
        return true;
    }
    return lines->in_dram ? read_dram_line(lines, line, error)
                          : read_cache_line(lines, word, rest, error);
}

/* As it was built for the cache replacement championship, it prints only the LLC. */
static bool has_only_whole_llcs(const SpRegion *region)
{
    for (guint i = 0; i < region->caches->len; i++) {
        const SpChampSimCache *cache = &g_array_index(region->caches, SpChampSimCache, i);
        if (!g_str_equal(cache->name, "LLC") ||
            sp_value_is_absent(cache->counts[SP_ACCESS_WRITEBACK].miss))
            return false;
    }
    return region->caches->len == region->cpus->len;
}

bool sp_region_lines_are_whole(const SpRegionLines *lines)
{
    return lines->has_dram_end || (lines->region->cpus->len && has_only_whole_llcs(lines->region));
}

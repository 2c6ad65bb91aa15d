#include "stats/format/stats_json/cache_sums.h"

#include "stats/format/stats_json/values.h"
#include "util/intern.h"

typedef struct {
    char *stem;      /* "system.l2.demand", "system.l2.overall", or Ruby's "….m_demand_" */
    char *requestor; /* or "total"; NULL in Ruby */
    double hits;
    double misses;
} Sum;

struct SpCacheSums {
    SpStrings keys;
    GArray *sums; /* by the id in `keys` */
};

static void clear_sum(void *data)
{
    Sum *sum = data;
    g_free(sum->stem);
    g_free(sum->requestor);
}

SpCacheSums *sp_cache_sums_new(void)
{
    SpCacheSums *sums = g_new0(SpCacheSums, 1);
    sums->sums = g_array_new(false, false, sizeof(Sum));
    g_array_set_clear_func(sums->sums, clear_sum);
    return sums;
}

void sp_cache_sums_free(SpCacheSums *sums)
{
    sp_strings_clear(&sums->keys);
    g_array_unref(sums->sums);
    g_free(sums);
}

static void add_count(SpCacheSums *sums, const char *stem, const char *requestor, bool is_miss,
                      const SpJson *scalar)
{
    double count = sp_value_to_double(sp_json_number(sp_json_get(scalar, "value")));
    if (!(count > 0))
        return;
    g_autofree char *key = g_strconcat(stem, "::", requestor, NULL);
    uint32_t id = sp_strings_add(&sums->keys, sp_span_of(key));
    if (id == sums->sums->len) {
        Sum fresh = {g_strdup(stem), g_strdup(requestor), 0, 0};
        g_array_append_val(sums->sums, fresh);
    }
    Sum *sum = &g_array_index(sums->sums, Sum, id);
    *(is_miss ? &sum->misses : &sum->hits) += count;
}

static void add_vector(SpCacheSums *sums, SpSpan cache, const char *kind, bool is_miss,
                       const SpJson *stat)
{
    g_autofree char *stem = g_strdup_printf("%.*s.%s", (int)cache.length, cache.data, kind);
    SP_JSON_EACH (element, sp_gem5_vector_elements(stat)) {
        add_count(sums, stem, element->key, is_miss, element);
        add_count(sums, stem, "total", is_miss, element);
    }
}

void sp_cache_sums_add(SpCacheSums *sums, const char *name, const SpJson *stat)
{
    static const char *const demands[] = {
        "ReadReq", "WriteReq", "WriteLineReq", "ReadExReq", "ReadCleanReq", "ReadSharedReq", NULL};
    static const char *const prefetches[] = {"SoftPFReq", "HardPFReq", "SoftPFExReq", NULL};
    bool is_miss = g_str_has_suffix(name, "misses");
    if (!is_miss && !g_str_has_suffix(name, "hits"))
        return;
    g_autofree char *stem = g_strndup(name, strlen(name) - strlen(is_miss ? "misses" : "hits"));
    if (g_str_has_suffix(stem, ".m_demand_"))
        add_count(sums, stem, NULL, is_miss, stat);
    if (!g_str_has_suffix(stem, "Req."))
        return;

    stem[strlen(stem) - 1] = '\0';
    const char *dot = strrchr(stem, '.');
    bool is_demand = dot && g_strv_contains(demands, dot + 1);
    if (is_demand)
        add_vector(sums, sp_span_between(stem, dot), "demand", is_miss, stat);
    if (is_demand || (dot && g_strv_contains(prefetches, dot + 1)))
        add_vector(sums, sp_span_between(stem, dot), "overall", is_miss, stat);
}

static void put_part(SpStatSink *sink, const Sum *sum, const char *part, SpValue value,
                     const char *unit)
{
    g_autofree char *name =
        g_strconcat(sum->stem, part, sum->requestor ? "::" : NULL, sum->requestor, NULL);
    if (sp_value_to_double(value) > 0)
        sp_sink_put_as(sink, "", name, value, unit);
}

void sp_cache_sums_put(const SpCacheSums *sums, SpStatSink *sink)
{
    for (guint i = 0; i < sums->sums->len; i++) {
        const Sum *sum = &g_array_index(sums->sums, Sum, i);
        double accesses = sum->hits + sum->misses;
        put_part(sink, sum, sum->requestor ? "Accesses" : "accesses", sp_gem5_value(accesses),
                 "Count");
        if (!sum->requestor)
            continue;
        put_part(sink, sum, "Hits", sp_gem5_value(sum->hits), "Count");
        put_part(sink, sum, "Misses", sp_gem5_value(sum->misses), "Count");
        put_part(sink, sum, "MissRate", sp_gem5_value(sum->misses / accesses), "Ratio");
    }
}

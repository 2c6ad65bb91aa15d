#include "stats/measure/dump_arithmetic.h"

#include <math.h>

#include "stats/measure/histogram.h"
#include "stats/measure/machine_cpus.h"
#include "stats/measure/stat_query.h"
#include "util/int_map.h"
#include "util/intern.h"

/* Two dumps on their way to becoming one. */
typedef struct {
    SpStatCatalog *catalog;
    SpDump *result;
    SpIntMap places; /* by the id of the name */
    GArray *samples; /* of double: for each stat that is a mean, what to divide its sum by */

    SpStrings histograms;
    GArray *widths; /* of double: the widest buckets of each of those */
} Combination;

static SpRoleId role_of(const SpStat *stat)
{
    return ((const SpStatTag *)stat->info->tag)->role.id;
}

static SpValue value_in_role(const SpDump *dump, SpRoleId role)
{
    for (guint i = 0; i < dump->stats->len; i++) {
        if (role_of(sp_dump_stat(dump, i)) == role)
            return sp_dump_stat(dump, i)->value;
    }
    return SP_ABSENT;
}

SpDumpSpan sp_dump_span(const SpDump *dump)
{
    SpValue end = value_in_role(dump, SP_ROLE_FINAL_TICK);
    SpValue start = sp_value_subtract(end, value_in_role(dump, SP_ROLE_TICKS));
    return (SpDumpSpan){start, sp_value_is_absent(start) ? SP_ABSENT : end};
}

static bool any_count_falls(const SpDump *dump, const SpDump *previous)
{
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < dump->stats->len; i++)
        sp_int_map_add(&places, sp_dump_stat(dump, i)->info->id, i);
    for (guint i = 0; i < previous->stats->len; i++) {
        const SpStat *before = sp_dump_stat(previous, i);
        uint32_t place = sp_int_map_find(&places, before->info->id);
        bool is_count = before->info->kind == SP_KIND_COUNT || before->info->kind == SP_KIND_TOTAL;
        if (is_count && place != SP_NO_INDEX &&
            sp_value_compare(sp_dump_stat(dump, place)->value, before->value) < 0)
            return true;
    }
    return false;
}

bool sp_dump_follows_reset(const SpDump *dump, const SpDump *previous)
{
    SpValue moved = sp_value_subtract(sp_dump_span(dump).start, sp_dump_span(previous).start);
    if (sp_value_is_absent(moved)) /* M5 printed no final tick */
        return any_count_falls(dump, previous);
    return sp_value_to_double(moved) != 0;
}

bool sp_dump_has_unreset_insts(const SpDump *dump)
{
    if (sp_value_to_double(sp_dump_span(dump).start) == 0)
        return false;
    g_autoptr(SpMachine) machine = sp_machine_new(dump, &(SpMachineScope){0});
    SpValue committed = sp_machine_insts(machine);
    if (sp_value_is_absent(committed))
        return !sp_value_is_absent(sp_dump_span(dump).start);
    return sp_value_compare(value_in_role(dump, SP_ROLE_ALL_INSTS), committed) > 0;
}

static SpStatVector vector_at(const SpDump *dump, guint index)
{
    return sp_stat_vector_at(sp_dump_stat(dump, index), dump->stats->len - index);
}

/* NaN if it has no buckets. */
static double bucket_width(const SpStatVector *vector)
{
    for (guint i = 0; sp_vector_is_distribution(vector) && i < vector->count; i++) {
        SpBin bin;
        if (sp_vector_bin(vector, i, &bin))
            return bin.high - bin.low;
    }
    return NAN;
}

static double *widest_of(Combination *combination, const SpStatVector *vector)
{
    uint32_t id =
        sp_strings_add(&combination->histograms, sp_stat_stem(vector->stats[0].info->name));
    g_array_set_size(combination->widths, combination->histograms.count);
    return &g_array_index(combination->widths, double, id);
}

static void find_widths(Combination *combination, const SpDump *dump)
{
    for (guint i = 0; i < dump->stats->len;) {
        SpStatVector vector = vector_at(dump, i);
        double width = bucket_width(&vector);
        if (width > 0) {
            double *widest = widest_of(combination, &vector);
            *widest = fmax(*widest, width);
        }
        i += vector.count;
    }
}

/* The bucket that takes in `bin` when buckets are `width` wide, named as gem5 would name it. */
static const SpStatInfo *wider_bucket(Combination *combination, const SpStatVector *vector,
                                      const SpStatInfo *info, SpBin bin, double width)
{
    double origin = isnan(vector->min_bucket) ? 0 : vector->min_bucket;
    double index = floor(((bin.low + bin.high) / 2 - origin) / width);
    SpSpan stem = sp_stat_stem(info->name);
    g_autoptr(GString) name = g_string_new_len(stem.data, (gssize)stem.length);
    if (vector->bucket_size > 0) {
        g_string_append_printf(name, "::%.0f", index);
    } else {
        char low[SP_NUMBER_SIZE];
        char high[SP_NUMBER_SIZE];
        g_string_append_printf(name, "::%s-%s",
                               g_ascii_formatd(low, sizeof low, "%g", index * width),
                               g_ascii_formatd(high, sizeof high, "%g", (index + 1) * width - 1));
    }
    const SpStatInfo *wider = sp_stat_catalog_add(combination->catalog, sp_span_of(name->str));
    return wider->tag ? wider : NULL;
}

/* The place of a stat in the result, where it starts out as `first`. */
static guint place_of(Combination *combination, const SpStatInfo *info, SpValue first)
{
    GArray *stats = combination->result->stats;
    guint place = sp_int_map_add(&combination->places, info->id, stats->len);
    if (place == stats->len) {
        g_array_append_vals(stats, &(SpStat){info, first}, 1);
        g_array_append_vals(combination->samples, &(double){NAN}, 1);
    }
    return place;
}

static SpValue *value_at(const Combination *combination, guint place)
{
    return &g_array_index(combination->result->stats, SpStat, place).value;
}

static void add_count(Combination *combination, const SpStatInfo *info, SpValue value, int sign)
{
    SpValue *sum = value_at(combination, place_of(combination, info, sp_value_integer(0)));
    *sum = sign > 0 ? sp_value_add(*sum, value) : sp_value_subtract(*sum, value);
}

static void add_mean(Combination *combination, const SpStatInfo *info, const SpStatVector *vector,
                     int sign)
{
    double sum = vector->samples > 0 ? vector->mean * vector->samples : 0;
    add_count(combination, info, sp_value_real(sum), sign);
    double *samples =
        &g_array_index(combination->samples, double, place_of(combination, info, SP_ABSENT));
    *samples = (isnan(*samples) ? 0 : *samples) + sign * vector->samples;
}

static void add_other(Combination *combination, const SpStat *stat, const SpStatVector *vector)
{
    bool stays = stat->info->kind == SP_KIND_CONSTANT;
    SpValue *value =
        value_at(combination, place_of(combination, stat->info, stays ? stat->value : SP_ABSENT));
    if (stays && vector->bucket_size > 0) /* these describe the wider buckets */
        *value = sp_term_apply(SP_TERM_MAX, *value, stat->value);
}

static void add_vector(Combination *combination, const SpStatVector *vector, int sign)
{
    /* A histogram that runs out of room doubles the width of its buckets. */
    double width = bucket_width(vector);
    double growth = width > 0 ? exp2(round(log2(*widest_of(combination, vector) / width))) : 1;

    for (guint i = 0; i < vector->count; i++) {
        const SpStat *stat = &vector->stats[i];
        const SpStatInfo *info = stat->info;
        SpBin bin;
        bool is_bucket = width > 0 && sp_vector_bin(vector, i, &bin);
        if (is_bucket && growth > 1)
            info = wider_bucket(combination, vector, info, bin, width * growth);
        if (!info)
            continue;
        if (is_bucket || sp_kind_accumulates(info->kind))
            add_count(combination, info, stat->value, sign);
        else if (!isnan(vector->samples) && g_str_equal(sp_stat_element(info->name), "mean"))
            add_mean(combination, info, vector, sign);
        else
            add_other(combination, stat, vector);
    }
}

static void add_dump(Combination *combination, const SpDump *dump, int sign)
{
    for (guint i = 0; i < dump->stats->len;) {
        SpStatVector vector = vector_at(dump, i);
        add_vector(combination, &vector, sign);
        i += vector.count;
    }
}

/* `dump` plus `sign` times `other`, which may be NULL. */
static SpDump *combine(const SpDump *dump, const SpDump *other, int sign, SpStatCatalog *catalog)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) widths = g_array_new(false, true, sizeof(double));
    Combination combination = {catalog, sp_dump_new(dump->stats->len), .samples = samples,
                               .widths = widths};
    find_widths(&combination, dump);
    if (other)
        find_widths(&combination, other);
    add_dump(&combination, dump, 1);
    if (other)
        add_dump(&combination, other, sign);

    for (guint i = 0; i < samples->len; i++) {
        double count = g_array_index(samples, double, i);
        SpValue *value = value_at(&combination, i);
        if (!isnan(count))
            *value = sp_value_real(count > 0 ? sp_value_to_double(*value) / count : NAN);
        else if (sign < 0 && sp_value_to_double(*value) < 0)
            *value = SP_ABSENT;
    }
    sp_int_map_clear(&combination.places);
    sp_strings_clear(&combination.histograms);
    combination.result->complete = true;
    return combination.result;
}

/* The stats that a reset passed over. */
static SpDump *never_reset_part(const SpDump *dump)
{
    SpDump *part = sp_dump_new(0);
    for (guint i = 0; i < dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(dump, i);
        if (role_of(stat) == SP_ROLE_ALL_INSTS || role_of(stat) == SP_ROLE_ALL_OPS)
            g_array_append_vals(part->stats, stat, 1);
    }
    return part;
}

SpDump *sp_dump_difference(const SpDump *dump, const SpDump *previous, SpStatCatalog *catalog)
{
    if (!previous || !sp_dump_follows_reset(dump, previous))
        return combine(dump, previous, -1, catalog);
    g_autoptr(SpDump) kept = sp_dump_has_unreset_insts(dump) ? never_reset_part(previous) : NULL;
    return combine(dump, kept, -1, catalog);
}

SpDump *sp_dump_sum(const SpDump *later, const SpDump *earlier, SpStatCatalog *catalog)
{
    return combine(later, earlier, 1, catalog);
}

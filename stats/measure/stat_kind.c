#include "stats/measure/stat_kind.h"

#include "stats/measure/measures.h"
#include "stats/measure/stat_names.h"

typedef struct {
    const char *element;
    SpStatKind kind;
} Summary;

/* The lines that gem5 prints beside the elements of a vector or the buckets of a histogram. */
static const Summary summaries[] = {
    {"total", SP_KIND_TOTAL},         {"samples", SP_KIND_TOTAL},
    {"mean", SP_KIND_RATIO},          {"gmean", SP_KIND_RATIO},
    {"stdev", SP_KIND_RATIO},         {"min_value", SP_KIND_LEVEL},
    {"max_value", SP_KIND_LEVEL},     {"bucket_size", SP_KIND_CONSTANT},
    {"min_bucket", SP_KIND_CONSTANT}, {"max_bucket", SP_KIND_CONSTANT},
};

const char *sp_kind_name(SpStatKind kind)
{
    static const char *const names[] = {
        [SP_KIND_COUNT] = "count", [SP_KIND_BUCKET] = "bucket", [SP_KIND_TOTAL] = "total",
        [SP_KIND_RATIO] = "ratio", [SP_KIND_LEVEL] = "level",   [SP_KIND_CONSTANT] = "constant",
    };
    return names[kind];
}

SpSpan sp_stat_stem(const char *name)
{
    const char *joint = strstr(name, "::");
    return joint ? sp_span_between(name, joint) : sp_span_of(name);
}

const char *sp_stat_element(const char *name)
{
    const char *joint = strstr(name, "::");
    return joint ? joint + strlen("::") : "";
}

static const Summary *find_summary(const char *element)
{
    for (size_t i = 0; *element && i < G_N_ELEMENTS(summaries); i++) {
        if (g_str_equal(summaries[i].element, element))
            return &summaries[i];
    }
    return NULL;
}

bool sp_element_is_summary(const char *element)
{
    return find_summary(element) != NULL;
}

SpStatKind sp_unit_kind(const char *unit)
{
    if (g_str_equal(unit, "Ratio") || g_str_equal(unit, "Watt") || strchr(unit, '/'))
        return SP_KIND_RATIO;
    return g_str_equal(unit, "Celsius") ? SP_KIND_LEVEL : SP_KIND_COUNT;
}

static bool is_listed(const SpYaml *names, const char *list, const char *word)
{
    const SpYamlNode *kinds = sp_yaml_get(sp_yaml_root(names), "kinds");
    return sp_stat_config_match(sp_yaml_get(kinds, list), word) >= 0;
}

static SpStatKind kind_of_stem(const SpYaml *names, SpSpan stem, const char *unit)
{
    const char *dot = memrchr(stem.data, '.', stem.length);
    SpSpan last_part = dot ? sp_span_between(dot + 1, sp_span_end(stem)) : stem;
    g_autofree char *word = g_ascii_strdown(last_part.data, (gssize)last_part.length);

    if (is_listed(names, "counts", word))
        return SP_KIND_COUNT;
    if (is_listed(names, "constants", word))
        return SP_KIND_CONSTANT;
    if (is_listed(names, "levels", word))
        return SP_KIND_LEVEL;
    if (is_listed(names, "ratios", word) || (!*unit && is_listed(names, "likely_ratios", word)))
        return SP_KIND_RATIO;
    return sp_unit_kind(unit);
}

static bool names_a_bucket(const char *element)
{
    return g_ascii_isdigit(element[element[0] == '-']) || g_str_equal(element, "underflows") ||
           g_str_equal(element, "overflows");
}

SpStatKind sp_stat_kind(const SpYaml *names, const char *name, const char *unit)
{
    if (sp_family_of(name) != SP_FAMILY_STAT)
        return SP_KIND_COUNT; /* a profile's cost, whatever the function is called */
    const char *element = sp_stat_element(name);
    const Summary *summary = find_summary(element);
    if (summary && !g_str_equal(element, "total"))
        return summary->kind;

    /* Only a histogram has ranges, and it counts its samples whatever their unit is. */
    const char *dash = strrchr(element, '-');
    if (names_a_bucket(element) && dash && dash != element)
        return SP_KIND_BUCKET;

    SpStatKind kind = kind_of_stem(names, sp_stat_stem(name), unit);
    if (kind != SP_KIND_COUNT)
        return kind;
    if (summary)
        return SP_KIND_TOTAL;
    return names_a_bucket(element) ? SP_KIND_BUCKET : SP_KIND_COUNT;
}

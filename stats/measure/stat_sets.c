#include "stats/measure/stat_sets.h"

#include <math.h>

#include "stats/measure/stat_glob.h"

static const SpFound *found_at(const GArray *found, guint index)
{
    return &g_array_index(found, SpFound, index);
}

static const char *name_at(const GArray *found, guint index)
{
    return found_at(found, index)->stat->info->name;
}

/* The distributions among the lines that a term matched, as one; NULL if there are none. */
static SpHistogram *gather_distributions(const GArray *found, SpTermMatchKind wanted,
                                         SpSetValue *set, GPtrArray *sources)
{
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(SpStat));
    for (guint i = 0; i < found->len; i++) {
        const SpFound *one = found_at(found, i);
        if (one->match->kind == wanted && one->match->is_element)
            g_array_append_vals(lines, one->stat, 1);
    }
    SpHistogram *histogram = NULL;
    for (guint i = 0; i < lines->len;) {
        SpStatVector vector = sp_stat_vector_at(&g_array_index(lines, SpStat, i), lines->len - i);
        i += vector.count;
        if (!sp_vector_is_distribution(&vector))
            continue;
        histogram = histogram ? histogram : sp_histogram_new();
        sp_histogram_add_vector(histogram, &vector);
        set->first = set->first ? set->first : vector.stats[0].info;
        for (guint j = 0; sources && j < vector.count; j++)
            g_ptr_array_add(sources, (char *)vector.stats[j].info->name);
    }
    return histogram;
}

static void measure_distribution(const SpTerm *term, SpSetValue *set, SpNotes *notes)
{
    if (term->kind == SP_TERM_MEAN_SUM) {
        set->value = sp_value_real(sp_histogram_sum(set->histogram));
        set->count = sp_value_real(sp_histogram_samples(set->histogram));
        return;
    }
    set->nature.kind = SP_KIND_RATIO;
    set->value = sp_histogram_percentile(set->histogram, sp_value_to_double(term->number));
    if (sp_value_is_absent(set->value))
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "a percentile of %s is empty where it has no samples, or lies beyond its "
                     "buckets",
                     term->text);
}

/* Whether a total is that of the nearest part before or after it. The total of a table of vectors
 * has the start of their names. */
static bool sums_up_others(const GArray *matched, guint index)
{
    SpSpan stem = sp_stat_stem(name_at(matched, index));
    for (int step = -1; step <= 1; step += 2) {
        guint at = index + (guint)step;
        for (guint tries = 0; at < matched->len && tries < 10; at += (guint)step, tries++) {
            const char *other = name_at(matched, at);
            const char *element = sp_stat_element(other);
            if (strncmp(other, stem.data, stem.length) != 0 || !strchr(":_", other[stem.length]))
                break;
            if (*element && !sp_element_is_summary(element))
                return true;
        }
    }
    return false;
}

/* A summary is a part only if the glob spells it out, or if it is a total without its elements. */
static GArray *parts_of(const SpTerm *term, const GArray *found, SpTermMatchKind wanted,
                        bool *lacks_some)
{
    g_autoptr(GArray) matched = g_array_new(false, false, sizeof(SpFound));
    for (guint i = 0; i < found->len; i++) {
        const SpFound *one = found_at(found, i);
        if (one->match->kind == wanted && !one->match->is_element)
            g_array_append_vals(matched, one, 1);
    }
    const char *spelt = sp_stat_element(term->text);
    GArray *parts = g_array_new(false, false, sizeof(SpFound));
    for (guint i = 0; i < matched->len; i++) {
        const char *element = sp_stat_element(name_at(matched, i));
        if (!sp_element_is_summary(element) || g_str_equal(element, spelt) ||
            (g_str_equal(element, "total") && !sums_up_others(matched, i)))
            g_array_append_vals(parts, found_at(matched, i), 1);
    }
    *lacks_some = parts->len < matched->len;
    return parts;
}

/* gem5 leaves out many stats that are zero. Their owners still show through other stats, and count
 * if they are named like one that has the stat. Returns how many those are. */
static guint count_omitted(const GArray *parts, const GArray *found, bool *are_one_each)
{
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) families = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < parts->len; i++) {
        const SpOwner *member = found_at(parts, i)->match->member;
        if (member) {
            g_hash_table_add(members, (void *)member);
            g_hash_table_add(families, member->family);
        }
    }
    *are_one_each = g_hash_table_size(members) == parts->len;

    guint omitted = 0;
    for (guint i = 0; i < found->len; i++) {
        const SpOwner *member = found_at(found, i)->match->member;
        if (member && g_hash_table_contains(families, member->family))
            omitted += (guint)g_hash_table_add(members, (void *)member);
    }
    return omitted;
}

static SpValue fold(SpTermKind kind, const GArray *parts, guint zeros)
{
    SpTermKind operation = kind == SP_TERM_GLOB_MIN   ? SP_TERM_MIN
                           : kind == SP_TERM_GLOB_MAX ? SP_TERM_MAX
                                                      : SP_TERM_ADD;
    SpValue total = found_at(parts, 0)->stat->value;
    for (guint i = 1; i < parts->len; i++)
        total = sp_term_apply(operation, total, found_at(parts, i)->stat->value);
    return zeros ? sp_term_apply(operation, total, sp_value_integer(0)) : total;
}

static SpValue mean_of_ratios(SpTermKind kind, const GArray *parts, guint zeros)
{
    long double sum = 0;
    for (guint i = 0; i < parts->len + zeros; i++) {
        SpValue value = i < parts->len ? found_at(parts, i)->stat->value : sp_value_integer(0);
        if (sp_value_is_absent(value))
            return SP_ABSENT;
        long double real = sp_value_to_double(value);
        sum += kind == SP_TERM_GLOB_GEOMEAN ? logl(real) : 1 / real;
    }
    long double mean = sum / (parts->len + zeros);
    return sp_value_real((double)(kind == SP_TERM_GLOB_GEOMEAN ? expl(mean) : 1 / mean));
}

static void describe_parts(const GArray *parts, SpSetValue *set, GPtrArray *sources)
{
    set->first = found_at(parts, 0)->stat->info;
    set->nature.unit = set->first->unit;
    for (guint i = 0; i < parts->len; i++) {
        const SpStatInfo *info = found_at(parts, i)->stat->info;
        if (!sp_kind_accumulates(info->kind))
            set->nature.kind = info->kind;
        if (!set->unusable && (info->kind == SP_KIND_RATIO || info->kind == SP_KIND_LEVEL))
            set->unusable = info;
        if (!g_str_equal(info->unit, set->nature.unit))
            set->nature.unit = "";
        if (sources)
            g_ptr_array_add(sources, (char *)info->name);
    }
}

SpSetValue sp_set_value(const SpTerm *term, const GArray *found, SpTermMatchKind wanted,
                        GPtrArray *sources, SpNotes *notes)
{
    SpSetValue set = {.nature = {SP_KIND_COUNT, ""}};
    g_autoptr(GArray) parts = parts_of(term, found, wanted, &set.is_adjusted);
    if (parts->len == 0 || term->kind == SP_TERM_PERCENTILE) {
        set.histogram = gather_distributions(found, wanted, &set, sources);
        if (set.histogram)
            measure_distribution(term, &set, notes);
        else if (parts->len || term->kind == SP_TERM_PERCENTILE || term->kind == SP_TERM_MEAN_SUM)
            sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                         "%s is no distribution; for a vector's elements, write {%s::*}",
                         term->text, term->text);
        return set;
    }
    describe_parts(parts, &set, sources);

    bool are_one_each;
    guint zeros = count_omitted(parts, found, &are_one_each);
    set.is_adjusted |= zeros > 0;
    if (zeros && (set.unusable || !are_one_each)) {
        /* A ratio is also left out where it has no denominator. */
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "gem5 left out some of %s, and their values can't be known, so its mean and "
                     "its least are empty there",
                     term->text);
        return set;
    }
    bool is_of_ratios = term->kind == SP_TERM_GLOB_GEOMEAN || term->kind == SP_TERM_GLOB_HMEAN;
    set.value =
        is_of_ratios ? mean_of_ratios(term->kind, parts, zeros) : fold(term->kind, parts, zeros);
    set.count = sp_value_integer(parts->len + zeros);
    return set;
}

#include "stats/measure/histogram.h"

#include <math.h>

/* gem5 prints the ends of a bucket with six digits, so large ones may seem to overlap. */
#define LABEL_PRECISION 1e-5

struct SpHistogram {
    GArray *bins; /* of SpBin, in any order */
    double underflows;
    double overflows;
    double samples;
    double sum;
    double least; /* -inf and inf where they are not known */
    double most;
};

SpStatVector sp_stat_vector_at(const SpStat *stats, guint count)
{
    SpStatVector vector = {stats, 0, NAN, NAN, NAN, NAN, NAN, NAN};
    const struct {
        const char *element;
        double *value;
    } summaries[] = {
        {"samples", &vector.samples},         {"mean", &vector.mean},
        {"min_value", &vector.min_value},     {"max_value", &vector.max_value},
        {"bucket_size", &vector.bucket_size}, {"min_bucket", &vector.min_bucket},
    };
    SpSpan stem = sp_stat_stem(stats[0].info->name);
    for (; vector.count < count; vector.count++) {
        const SpStat *stat = &stats[vector.count];
        if (!sp_span_equal(sp_stat_stem(stat->info->name), stem))
            break;
        const char *element = sp_stat_element(stat->info->name);
        for (size_t i = 0; g_ascii_islower(*element) && i < G_N_ELEMENTS(summaries); i++) {
            if (g_str_equal(summaries[i].element, element))
                *summaries[i].value = sp_value_to_double(stat->value);
        }
    }
    return vector;
}

bool sp_vector_is_distribution(const SpStatVector *vector)
{
    return !isnan(vector->samples) || !isnan(vector->bucket_size);
}

bool sp_vector_bin(const SpStatVector *vector, guint index, SpBin *bin)
{
    const char *label = sp_stat_element(vector->stats[index].info->name);
    char *end;
    double first = g_ascii_strtod(label, &end);
    if (end == label)
        return false;
    double last = *end == '-' ? g_ascii_strtod(end + 1, &end) : first;

    *bin = (SpBin){first, last + 1, sp_value_to_double(vector->stats[index].value)};
    if (vector->bucket_size > 0) {
        double origin = isnan(vector->min_bucket) ? 0 : vector->min_bucket;
        bin->low = origin + first * vector->bucket_size;
        bin->high = bin->low + vector->bucket_size;
    }
    return !*end && isfinite(bin->high - bin->low) && bin->low < bin->high && bin->count >= 0;
}

SpHistogram *sp_histogram_new(void)
{
    SpHistogram *histogram = g_atomic_rc_box_new0(SpHistogram);
    histogram->bins = g_array_new(false, false, sizeof(SpBin));
    histogram->least = INFINITY;
    histogram->most = -INFINITY;
    return histogram;
}

SpHistogram *sp_histogram_ref(SpHistogram *histogram)
{
    return g_atomic_rc_box_acquire(histogram);
}

static void clear_histogram(void *histogram)
{
    g_array_unref(((SpHistogram *)histogram)->bins);
}

void sp_histogram_unref(SpHistogram *histogram)
{
    if (histogram)
        g_atomic_rc_box_release_full(histogram, clear_histogram);
}

void sp_histogram_add_vector(SpHistogram *histogram, const SpStatVector *vector)
{
    if (vector->samples == 0)
        return;
    double binned = 0;
    double sum_of_middles = 0;
    for (guint i = 0; i < vector->count; i++) {
        const char *element = sp_stat_element(vector->stats[i].info->name);
        SpBin bin;
        if (sp_vector_bin(vector, i, &bin)) {
            g_array_append_val(histogram->bins, bin);
            binned += bin.count;
            sum_of_middles += bin.count * (bin.low + bin.high - 1) / 2;
        } else if (g_str_equal(element, "underflows")) {
            histogram->underflows += sp_value_to_double(vector->stats[i].value);
        } else if (g_str_equal(element, "overflows")) {
            histogram->overflows += sp_value_to_double(vector->stats[i].value);
        }
    }
    bool has_mean = !isnan(vector->mean) && !isnan(vector->samples);
    histogram->samples += has_mean ? vector->samples : binned;
    histogram->sum += has_mean ? vector->mean * vector->samples : sum_of_middles;
    histogram->least =
        fmin(histogram->least, isnan(vector->min_value) ? -INFINITY : vector->min_value);
    histogram->most =
        fmax(histogram->most, isnan(vector->max_value) ? INFINITY : vector->max_value);
}

void sp_histogram_add(SpHistogram *histogram, const SpHistogram *other, double weight)
{
    for (guint i = 0; i < other->bins->len; i++) {
        SpBin bin = g_array_index(other->bins, SpBin, i);
        bin.count *= weight;
        g_array_append_val(histogram->bins, bin);
    }
    histogram->underflows += weight * other->underflows;
    histogram->overflows += weight * other->overflows;
    histogram->samples += weight * other->samples;
    histogram->sum += weight * other->sum;
    histogram->least = fmin(histogram->least, other->least);
    histogram->most = fmax(histogram->most, other->most);
}

double sp_histogram_samples(const SpHistogram *histogram)
{
    return histogram->samples;
}

double sp_histogram_count(const SpHistogram *histogram, double low, double high)
{
    double count = 0;
    for (guint i = 0; i < histogram->bins->len; i++) {
        const SpBin *bin = &g_array_index(histogram->bins, SpBin, i);
        count += bin->low >= low && bin->low < high ? bin->count : 0;
    }
    return count;
}

double sp_histogram_sum(const SpHistogram *histogram)
{
    return histogram->sum;
}

static int compare_bins(const void *left, const void *right)
{
    const SpBin *a = left;
    const SpBin *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

GArray *sp_merge_bins(GArray *unsorted)
{
    GArray *bins = g_array_copy(unsorted);
    g_array_sort(bins, compare_bins);
    guint count = 0;
    for (guint i = 0; i < bins->len; i++) {
        SpBin bin = g_array_index(bins, SpBin, i);
        SpBin *last = count ? &g_array_index(bins, SpBin, count - 1) : NULL;
        bool overlaps = last && (bin.low == last->low ||
                                 bin.low < last->high - LABEL_PRECISION * fabs(last->high));
        if (overlaps) {
            last->high = fmax(last->high, bin.high);
            last->count += bin.count;
        } else {
            g_array_index(bins, SpBin, count++) = bin;
        }
    }
    return g_array_set_size(bins, count);
}

SpValue sp_histogram_percentile(const SpHistogram *histogram, double percent)
{
    g_autoptr(GArray) bins = sp_merge_bins(histogram->bins);
    double below = histogram->underflows;
    double total = below;
    for (guint i = 0; i < bins->len; i++)
        total += g_array_index(bins, SpBin, i).count;
    double wanted = (total + histogram->overflows) * (percent / 100);
    if (below > 0 && wanted <= below)
        return SP_ABSENT;

    for (guint i = 0; i < bins->len; i++) {
        const SpBin *bin = &g_array_index(bins, SpBin, i);
        if (bin->count > 0 && wanted <= below + bin->count) {
            double value = bin->low + (bin->high - bin->low) * (wanted - below) / bin->count;
            return sp_value_real(fmin(fmax(value, histogram->least), histogram->most));
        }
        below += bin->count;
    }
    return SP_ABSENT;
}

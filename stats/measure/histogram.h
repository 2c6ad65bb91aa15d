/* gem5's and Ruby's distributions, as counts by range. */
#pragma once

#include "stats/measure/stat_dump.h"

/* The lines of one vector or distribution. A summary that it lacks is NaN. */
typedef struct {
    const SpStat *stats;
    guint count;
    double samples;
    double mean;
    double min_value;
    double max_value;
    double bucket_size; /* given only where Ruby numbers the buckets */
    double min_bucket;
} SpStatVector;

/* The first of `stats`, with those right after it that have its name up to the "::". */
SpStatVector sp_stat_vector_at(const SpStat *stats, guint count);

bool sp_vector_is_distribution(const SpStatVector *vector);

/* The samples from `low` up to, but not including, `high`. */
typedef struct {
    double low;
    double high;
    double count;
} SpBin;

/* False if that line is no bucket with two ends. */
bool sp_vector_bin(const SpStatVector *vector, guint index, SpBin *bin);

/* A new array of those SpBin in order, with those that overlap made one. */
GArray *sp_merge_bins(GArray *unsorted);

/* The samples of any number of distributions. Reference counted. */
typedef struct SpHistogram SpHistogram;

SpHistogram *sp_histogram_new(void);
SpHistogram *sp_histogram_ref(SpHistogram *histogram);
void sp_histogram_unref(SpHistogram *histogram);

void sp_histogram_add_vector(SpHistogram *histogram, const SpStatVector *vector);
void sp_histogram_add(SpHistogram *histogram, const SpHistogram *other, double weight);

double sp_histogram_samples(const SpHistogram *histogram);

/* The samples in the buckets that start from `low` up to, but not at, `high`. */
double sp_histogram_count(const SpHistogram *histogram, double low, double high);

/* Of the samples' values: from gem5's own means, or else from the middles of the buckets. */
double sp_histogram_sum(const SpHistogram *histogram);

/* Linear inside a bucket, after buckets that overlap were merged. Absent if there are no samples,
 * or if it lies among those that fell outside the buckets. */
SpValue sp_histogram_percentile(const SpHistogram *histogram, double percent);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpHistogram, sp_histogram_unref)

#include "stats/measure/cell_samples.h"

#include <math.h>

static void clear_samples(void *samples)
{
    sp_histogram_unref(((SpCellSamples *)samples)->histogram);
}

void sp_cell_samples_add(GArray **all, SpCellSamples samples)
{
    if (!*all) {
        *all = g_array_new(false, false, sizeof(SpCellSamples));
        g_array_set_clear_func(*all, clear_samples);
    }
    sp_histogram_ref(samples.histogram);
    g_array_append_val(*all, samples);
}

bool sp_cell_samples_take_line(SpCellSamples *samples, const SpStatVector *vector, guint line)
{
    samples->origin = isnan(vector->min_bucket) ? 0 : vector->min_bucket;
    samples->width = vector->bucket_size;
    const SpStat *stat = &vector->stats[line];
    const char *element = sp_stat_element(stat->info->name);
    SpBin bin;
    if (sp_vector_bin(vector, line, &bin)) {
        samples->view = SP_SHOWS_BUCKET;
        samples->number = (bin.low - samples->origin) / samples->width;
        return true;
    }
    if (g_str_equal(element, "max_bucket")) {
        samples->view = SP_SHOWS_MAX_BUCKET;
        samples->number = (sp_value_to_double(stat->value) + 1 - samples->origin) / samples->width;
        return true;
    }
    samples->view = SP_SHOWS_BUCKET_SIZE;
    return g_str_equal(element, "bucket_size");
}

SpValue sp_cell_samples_at_width(const SpCellSamples *samples, double width)
{
    double start = samples->origin + samples->number * width;
    double value = samples->view == SP_SHOWS_BUCKET_SIZE ? width : start - 1;
    if (samples->view == SP_SHOWS_BUCKET)
        value = sp_histogram_count(samples->histogram, start, start + width);
    bool is_whole = value == round(value) && fabs(value) < 0x1p53;
    return is_whole ? sp_value_integer((int64_t)value) : sp_value_real(value);
}

static const SpCellSamples *find_summary(const GArray *all, guint column)
{
    for (guint i = 0; all && i < all->len; i++) {
        const SpCellSamples *samples = &g_array_index(all, SpCellSamples, i);
        if (samples->place == column && samples->view >= SP_SHOWS_PERCENTILE)
            return samples;
    }
    return NULL;
}

bool sp_cell_samples_merge(const GArray *const *rows, const double *weights, guint count,
                           guint column, SpValue *value)
{
    g_autoptr(SpHistogram) merged = NULL;
    const SpCellSamples *samples = NULL;
    for (guint i = 0; i < count; i++) {
        samples = find_summary(rows[i], column);
        if (!samples)
            return false;
        merged = merged ? merged : sp_histogram_new();
        sp_histogram_add(merged, samples->histogram, weights ? weights[i] : 1);
    }
    if (!samples)
        return false;
    *value = samples->view == SP_SHOWS_PERCENTILE
                 ? sp_histogram_percentile(merged, samples->number)
                 : sp_value_real(sp_histogram_sum(merged) / sp_histogram_samples(merged));
    return true;
}

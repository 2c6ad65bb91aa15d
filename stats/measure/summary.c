#include "stats/measure/summary.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

SpSummary sp_summary_named(const char *name)
{
    g_auto(GStrv) names = g_strsplit(SP_SUMMARY_NAMES, "|", -1);
    SpSummary summary = SP_SUMMARY_MEAN;
    while (!g_str_equal(names[summary], name))
        summary++;
    return summary;
}

static int compare_values(const void *a, const void *b)
{
    return sp_value_compare(*(const SpValue *)a, *(const SpValue *)b);
}

static SpValue sum(const SpValue *values, size_t count)
{
    SpValue total = values[0];
    for (size_t i = 1; i < count; i++)
        total = sp_value_add(total, values[i]);
    return total;
}

static SpValue mean(const SpValue *values, size_t count)
{
    g_assert(count > 0);
    SpValue total = sum(values, count);
    if (total.kind != SP_VALUE_EXACT || total.magnitude % count)
        return sp_value_real(sp_value_to_double(total) / (double)count);
    total.magnitude /= count;
    return total;
}

static SpValue geometric_mean(const SpValue *values, size_t count)
{
    SpGeomean mean = {0};
    for (size_t i = 0; i < count; i++)
        sp_geomean_add(&mean, sp_value_to_double(values[i]));
    return sp_value_real(exp(sp_geomean_log(mean)));
}

static SpValue harmonic_mean(const SpValue *values, size_t count)
{
    double inverses = 0;
    for (size_t i = 0; i < count; i++)
        inverses += 1 / sp_value_to_double(values[i]);
    return sp_value_real((double)count / inverses);
}

SpValue sp_summarize(SpSummary summary, SpValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (isnan(sp_value_to_double(values[i])))
            return values[i];
    }
    if (summary == SP_SUMMARY_SUM)
        return sum(values, count);

    qsort(values, count, sizeof *values, compare_values);
    if (summary == SP_SUMMARY_MIN || sp_value_compare(values[0], values[count - 1]) == 0)
        return values[0];
    if (summary == SP_SUMMARY_MAX)
        return values[count - 1];
    if (summary == SP_SUMMARY_MEDIAN)
        return mean(&values[(count - 1) / 2], 2 - count % 2);
    if (summary == SP_SUMMARY_MEAN)
        return mean(values, count);
    if (sp_value_to_double(values[0]) < 0)
        return SP_ABSENT;
    return (summary == SP_SUMMARY_GEOMEAN ? geometric_mean : harmonic_mean)(values, count);
}

/* Offsets from the first value are exact, even among tick counts past 2^53. */
static double offset_of(const SpValue *values, size_t index)
{
    return sp_value_to_double(sp_value_subtract(values[index], values[0]));
}

SpValue sp_standard_deviation(const SpValue *values, size_t count)
{
    if (count < 2)
        return SP_ABSENT;
    double centre = 0;
    for (size_t i = 0; i < count; i++)
        centre += offset_of(values, i) / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(offset_of(values, i) - centre, 2);
    return sp_value_real(sqrt(squares / (double)(count - 1)));
}

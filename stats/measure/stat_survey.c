#include "stats/measure/stat_survey.h"

#include <math.h>

#include "stats/measure/stat_glob.h"

static size_t find_place(SpSurvey *survey, const SpStatCell *cell)
{
    size_t place = sp_int_map_add(&survey->places, (uintptr_t)cell->name, (uint32_t)survey->count);
    if (place < survey->count)
        return place;
    if (survey->count == survey->capacity) {
        survey->capacity = MAX(2 * survey->capacity, 1024);
        survey->stats = g_renew(SpSurveyedStat, survey->stats, survey->capacity);
    }
    survey->stats[survey->count++] = (SpSurveyedStat){
        .name = cell->name,
        .unit = cell->unit,
        .description = cell->stat ? cell->stat->description : "",
        .first = cell->value,
    };
    return place;
}

static bool is_same_text(SpValue a, SpValue b)
{
    return a.magnitude == b.magnitude && a.kind == b.kind && a.scale == b.scale &&
           a.negative == b.negative;
}

static void add_value(SpSurveyedStat *stat, SpValue value)
{
    bool is_as_first = is_same_text(value, stat->first);
    if (is_as_first && stat->n_finite && !stat->differs) {
        stat->n_finite++;
        return;
    }
    double real = sp_value_to_double(value);
    if (!stat->differs && !is_as_first)
        stat->differs = sp_value_compare(value, stat->first) != 0 ||
                        !isnan(real) != !isnan(sp_value_to_double(stat->first));
    if (!isfinite(real))
        return;
    if (stat->n_finite++ == 0) {
        stat->min = stat->max = value;
        stat->origin = stat->low = stat->high = real;
    }
    /* Past 2^53, unequal integers may be one double. */
    bool is_huge = fabs(real) >= 0x1p53;
    if (real < stat->low || (is_huge && sp_value_compare(value, stat->min) < 0)) {
        stat->low = real;
        stat->min = value;
    }
    if (real > stat->high || (is_huge && sp_value_compare(value, stat->max) > 0)) {
        stat->high = real;
        stat->max = value;
    }
    double offset = real - stat->origin;
    stat->sum += offset;
    stat->squares += offset * offset;
}

void sp_survey_add(SpSurvey *survey, const SpStatRow *row)
{
    survey->n_rows++;
    size_t place = 0;
    for (size_t i = 0; i < row->n_cells; i++) {
        const SpStatCell *cell = &row->cells[i];
        if (sp_value_is_absent(cell->value))
            continue;
        if (place >= survey->count || survey->stats[place].name != cell->name)
            place = find_place(survey, cell);
        SpSurveyedStat *stat = &survey->stats[place++];
        if (stat->last_row == survey->n_rows) /* two globs matched it */
            continue;
        stat->last_row = survey->n_rows;
        stat->count++;
        add_value(stat, cell->value);
    }
}

void sp_survey_clear(SpSurvey *survey)
{
    g_free(survey->stats);
    sp_int_map_clear(&survey->places);
}

SpValue sp_surveyed_variation(const SpSurveyedStat *stat)
{
    if (stat->n_finite < 2)
        return SP_ABSENT;
    double count = (double)stat->n_finite;
    double variance = (stat->squares - stat->sum * stat->sum / count) / (count - 1);
    double mean = stat->origin + stat->sum / count;
    return sp_value_real(variance > 0 ? 100 * sqrt(variance) / fabs(mean) : 0);
}

GPtrArray *sp_survey_varying(const SpSurvey *survey)
{
    GPtrArray *varying = g_ptr_array_new();
    SpSpan resized = sp_span_of(""); /* the latest histogram whose buckets differ in width */
    for (SpSurveyedStat *stat = survey->stats; stat < survey->stats + survey->count; stat++) {
        const char *element = sp_stat_element(stat->name);
        if (stat->differs && g_str_equal(element, "bucket_size"))
            resized = sp_stat_stem(stat->name);
        if (g_ascii_isdigit(*element) && sp_span_equal(sp_stat_stem(stat->name), resized))
            continue;
        if ((stat->differs || stat->count < survey->n_rows) && !sp_stat_is_about_host(stat->name))
            g_ptr_array_add(varying, stat);
    }
    return varying;
}

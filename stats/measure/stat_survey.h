/* What each stat does over many dumps, in memory that follows the number of names alone. */
#pragma once

#include "stats/measure/stat_row.h"
#include "util/int_map.h"

typedef struct {
    const char *name; /* borrowed from the rows' request, like the next two */
    const char *unit;
    const char *description;
    size_t count; /* of the rows that have it */
    size_t last_row;
    SpValue first;
    bool differs; /* some row has another value */

    /* Of the finite values; the sums are of their offsets from the first of them. */
    size_t n_finite;
    SpValue min;
    SpValue max;
    double low;
    double high;
    double origin;
    double sum;
    double squares;
} SpSurveyedStat;

/* Starts zeroed. */
typedef struct {
    SpSurveyedStat *stats; /* in the order that they were met */
    size_t count;
    size_t n_rows;
    size_t capacity;
    SpIntMap places; /* by the address of the name */
} SpSurvey;

void sp_survey_add(SpSurvey *survey, const SpStatRow *row);
void sp_survey_clear(SpSurvey *survey);

/* Of SpSurveyedStat: those that differ, or that some rows lack. It leaves out the host's, and
 * numbered buckets that stand for another range in each row. */
GPtrArray *sp_survey_varying(const SpSurvey *survey);

/* The standard deviation as a percentage of the mean; absent without two finite values. */
SpValue sp_surveyed_variation(const SpSurveyedStat *stat);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpSurvey, sp_survey_clear)

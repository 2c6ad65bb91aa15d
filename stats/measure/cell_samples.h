/* The distributions behind some cells, which let rows be aligned and merged by range. */
#pragma once

#include "stats/measure/histogram.h"

typedef enum {
    /* Lines of a histogram that Ruby numbers. Each run chooses its own width of buckets. */
    SP_SHOWS_BUCKET,
    SP_SHOWS_BUCKET_SIZE,
    SP_SHOWS_MAX_BUCKET,

    SP_SHOWS_PERCENTILE,
    SP_SHOWS_MEAN,
} SpSamplesView;

typedef struct {
    guint place;     /* of the cell in its row of statistics; in a results table, its column */
    bool is_operand; /* then `place` is a term of the formulas */
    SpSamplesView view;
    SpHistogram *histogram;
    double number; /* which bucket or percentile; for the last bucket's end, how many there are */
    double origin;
    double width;
} SpCellSamples;

/* Adds an entry to `*all`, an array that is NULL until then, and takes a reference. */
void sp_cell_samples_add(GArray **all, SpCellSamples samples);

/* Sets the view, number, origin and width for a line of `vector`, which Ruby numbered. False if
 * that line's value doesn't depend on the width. */
bool sp_cell_samples_take_line(SpCellSamples *samples, const SpStatVector *vector, guint line);

/* What a cell that shows such a line would be with buckets `width` wide. */
SpValue sp_cell_samples_at_width(const SpCellSamples *samples, double width);

/* The percentile or the mean in `column`, of the samples of several rows together. `rows` has each
 * one's entries, and `weights` may be NULL. False if some row has no such distribution. */
bool sp_cell_samples_merge(const GArray *const *rows, const double *weights, guint count,
                           guint column, SpValue *value);

/* An axis of numbers: its range, its round ticks, and where a value falls on it. */
#pragma once

#include <math.h>

#include "stats/view/chart/chart.h"

#define SP_MAX_TICKS 24

typedef enum {
    SP_SCALE_LINEAR,
    SP_SCALE_LOG,
    SP_SCALE_SIGNED_LOG, /* linear near zero, and logarithmic on both sides of it */
} SpScaleKind;

/* The values that an axis must hold. */
typedef struct {
    double low;
    double high;
} SpExtent;

#define SP_NO_EXTENT ((SpExtent){INFINITY, -INFINITY})

typedef struct {
    double value;
    char label[SP_NUMBER_SIZE];
} SpTick;

typedef struct {
    SpScaleKind kind;
    double low;
    double high;
    double knee; /* where a signed log turns logarithmic */
    SpTick ticks[SP_MAX_TICKS];
    size_t n_ticks;

    double from; /* the pixels of `low` and `high`, for the caller to set */
    double to;
} SpScale;

/* Ignores NaN. */
static inline void sp_extent_add(SpExtent *extent, double value)
{
    extent->low = fmin(extent->low, value);
    extent->high = fmax(extent->high, value);
}

/* The least of 1, 2 or 5 times a power of ten that is at least `value`. */
double sp_round_up(double value);

/* A scale with round ends and about `steps` steps at most, whose ticks are `whole` numbers if
 * asked. A log scale's extent must be positive. An empty extent gives no ticks. */
SpScale sp_scale_new(SpScaleKind kind, SpExtent extent, double steps, bool whole);

/* The same, but with exactly those ends that `range` gives, and with ticks there if it can be. */
SpScale sp_scale_within(SpScaleKind kind, SpExtent extent, SpChartRange range, double steps,
                        bool whole);

/* 1 for a value above the range, -1 for one below it, and otherwise 0. */
int sp_range_side(SpChartRange range, double value);

static inline bool sp_range_is_given(SpChartRange range)
{
    return range.low.given || range.high.given;
}

/* Moves the ends in to `extent`, and drops the ticks outside it. */
void sp_scale_trim(SpScale *scale, SpExtent extent);

/* Whether the value has a place: it isn't NaN, and a log scale needs it positive. */
bool sp_scale_holds(SpScaleKind kind, double value);

/* The pixel of a value; of the nearest end, for one outside the scale. */
double sp_scale_at(const SpScale *scale, double value);

/* The same, but a value outside the scale lies outside it too. */
double sp_scale_beyond(const SpScale *scale, double value);

double sp_widest_tick(const SpScale *scale, double size);

/* Three digits or so, for a label beside a mark. Returns `buffer`. */
char *sp_format_brief(char buffer[SP_NUMBER_SIZE], double value);

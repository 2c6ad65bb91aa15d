/* A band of labels under a chart. They are level if they fit so, else wrapped, slanted, upright,
 * smaller and at last thinned out, so that no two touch. */
#pragma once

#include "stats/view/chart/canvas.h"

/* Angles, in degrees. */
#define SP_SLANT 45
#define SP_UPRIGHT 90

typedef struct {
    const char *text;
    double x;
    double room;     /* the width that is its own */
    bool is_summary; /* it outlives thinning */
} SpBandLabel;

typedef struct {
    GArray *labels; /* of SpBandLabel, from left to right */
    double left;    /* how far level labels may reach */
    double right;
    double least_size;

    /* Set by sp_band_arrange(). */
    GPtrArray *texts; /* as they are shown */
    double size;
    int angle;
    bool wraps; /* level labels keep to their own room, on several lines if need be */
    double height;
    bool shortened;
} SpBand;

typedef struct {
    double height;
    double left; /* slanted labels reach no further; INFINITY forbids them */
} SpBandLimits;

SpBand sp_band_new(double left, double right, double least_size);
void sp_band_clear(SpBand *band);

/* Borrows the label's text. */
void sp_band_add(SpBand *band, SpBandLabel label);

void sp_band_arrange(SpBand *band, SpBandLimits limits);

/* Whether some labels will be left out. */
bool sp_band_is_thinned(const SpBand *band);

/* Returns how many labels had to be left out. */
guint sp_band_draw(const SpBand *band, SpCanvas *canvas, const char *role, double top);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpBand, sp_band_clear)

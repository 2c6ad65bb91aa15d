/* Adds decimal numbers of unknown size and precision to a tree. A metric takes as many decimals as
 * its numbers have, but no more than 12, or than its sum leaves room for in 64 bits. */
#pragma once

#include "stats/profile/profile.h"

typedef struct {
    SpSpan text;
    double size;
    unsigned decimals;
} SpWeight;

/* What one metric of one profile has been given. Starts zeroed. */
typedef struct {
    double size;
    bool was_rounded;
} SpWeightSum;

/* Any finite number. The result borrows `text`. */
bool sp_weight_parse(SpSpan text, SpWeight *weight);

void sp_weight_add(SpWeightSum *sum, SpProfile *profile, SpNodeId node, SpMetricId metric,
                   SpWeight weight);

/* Gives a metric of a tree fewer decimals, and rounds its costs to match. */
void sp_lower_scale(SpProfile *profile, SpMetricId metric, unsigned scale);

/* Sums the costs of a profile by source line. */
#pragma once

#include "stats/profile/annotation.h"

typedef struct {
    uint32_t first_line;
    uint32_t end_line; /* the first that is left out */

    /* For op records; either may be NULL. They match from the start of the name. */
    const GRegex *node;
    const GRegex *op;
} SpLineFilter;

/* Every file of the profile is in the result, even if the filter leaves it no line. */
SpAnnotation *sp_annotate(const SpProfile *profile, SpMetricId metric, const SpLineFilter *filter,
                          GError **error);

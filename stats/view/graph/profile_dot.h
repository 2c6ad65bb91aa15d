/* Draws a profile as a call graph. */
#pragma once

#include "stats/profile/profile.h"

#define SP_DEFAULT_DOT_THRESHOLD 0.01
#define SP_DEFAULT_DOT_NODES 80

typedef struct {
    const char *title;
    SpMetricId metric;
    bool by_path;     /* a node for each call path, not for each function; needs a tree */
    double threshold; /* nodes under this percentage of the total are left out */
    size_t max_nodes; /* and all but this many of the costliest; 0 for no limit */

    /* To shade by category, not by cost: the category of each row of sp_profile_self_costs(). */
    const uint32_t *categories;
    const SpStrings *category_names;
} SpDotOptions;

/* The caller frees the result. */
GString *sp_profile_dot(const SpProfile *profile, const SpDotOptions *options);

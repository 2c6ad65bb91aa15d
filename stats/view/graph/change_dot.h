/* Draws two profiles as one call graph, coloured by how each function's own cost changed. */
#pragma once

#include "stats/compare/comparison.h"

#define SP_DEFAULT_CHANGE_NODES 30

/* The sum of one side's CPUs and repeats. */
typedef struct {
    SpProfile *profile;
    SpMetricId metric;
    unsigned n_runs;
} SpSideProfile;

typedef struct {
    const char *title;
    bool share;       /* compares percentages of each total */
    double threshold; /* functions under this percentage of the total on both sides are left out */
    size_t max_nodes; /* and all but this many, by change and by cost; 0 for no limit */
} SpChangeDotOptions;

/* Functions match by name. The caller frees the result. */
GString *sp_change_dot(const SpSideProfile sides[SP_SIDES], const SpChangeDotOptions *options);

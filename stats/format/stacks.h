/* What the writers of stack formats (folded, pprof, speedscope) share. */
#pragma once

#include "stats/format/profile_writer.h"

/* The profile as a tree in which no two siblings have one symbol; each function of a flat profile
 * is a stack of its own. Fails for a call graph, naming `format`. The caller frees the result. */
SpProfile *sp_stacks_to_write(const SpWriting *writing, const char *format, GError **error);

/* A walk with siblings in order of name. */
SpTreeWalk sp_stacks_walk(const SpProfile *stacks);

/* The metric that comes at `place` when the chosen one is moved to the front. */
static inline SpMetricId sp_metric_at_place(const SpWriting *writing, unsigned place)
{
    return place == 0 ? writing->metric : place - (place <= writing->metric);
}

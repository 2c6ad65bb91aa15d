/* One CPU's profile, whatever format it came from. It holds only what its source really holds. */
#pragma once

#include "stats/profile/call_graph.h"
#include "stats/profile/instruction_costs.h"
#include "stats/profile/line_costs.h"
#include "stats/profile/op_records.h"
#include "util/error.h"
#include "util/value.h"

#define SP_MAX_METRICS 256

/* A tree gives a graph and a graph gives flat costs, never the reverse. */
typedef enum {
    SP_SHAPE_FLAT,  /* self costs, and perhaps calls, in `graph` */
    SP_SHAPE_GRAPH, /* totals and arcs too */
    SP_SHAPE_TREE,  /* whole stacks, in `tree` */
} SpShape;

typedef struct {
    char *name;     /* what --metric takes */
    char *unit;     /* a plural or a symbol: "samples", "ticks", "ns" */
    unsigned scale; /* a cost of 1 is 10^-scale units */
} SpMetric;

typedef struct {
    char *cpu;            /* NULL if the format has no such thing */
    SpOptionalCount tick; /* the start of its interval, if a trace was cut into those */
    SpCost untraced;      /* ticks when tracing was off, which are in no total */
    bool has_tasks;       /* its trace is of a whole machine, so --split has more to show */
    SpShape shape;
    SpSymbols symbols;
    SpMetric *metrics; /* the first is the main one */
    unsigned n_metrics;
    bool has_calls;

    SpCallTree tree;    /* for SP_SHAPE_TREE */
    SpCallGraph *graph; /* for the other shapes; to read any shape, use sp_profile_graph() */

    bool has_samples; /* gem5's PC samples are data of their own, never derived from the tree */
    SpCosts samples;  /* symbol × metric */
    SpLineCosts lines;
    SpInstructionCosts instructions;
    SpOpRecords ops; /* none, unless they make up the whole profile */
} SpProfile;

SpProfile *sp_profile_new(const char *cpu, SpShape shape);
void sp_profile_free(SpProfile *profile);

/* An empty array that owns the profiles put in it. */
GPtrArray *sp_profile_array_new(void);

/* An empty profile with the CPU, metrics and symbol numbers of `model`. */
SpProfile *sp_profile_new_like(const SpProfile *model, SpShape shape);

SpMetricId sp_profile_add_metric(SpProfile *profile, const char *name, const char *unit,
                                 unsigned scale);

/* Gives a metric more decimals, and multiplies its costs to match. */
void sp_profile_raise_scale(SpProfile *profile, SpMetricId metric, unsigned scale);

/* A NULL name is the main metric. The error lists those that there are. */
bool sp_profile_find_metric(const SpProfile *profile, const char *name, SpMetricId *metric,
                            GError **error);

/* The same for a name that the user typed, which may lack perf's modifiers, as in cycles:u. */
bool sp_profile_choose_metric(const SpProfile *profile, const char *typed, SpMetricId *metric,
                              GError **error);

/* Whether it has the ticks and instructions that only a gem5 Exec trace gives. */
bool sp_profile_is_of_trace(const SpProfile *profile);

/* Ends the building of a profile. Once this has passed, no sum of self costs can overflow. */
bool sp_profile_finish(SpProfile *profile, GError **error);

/* Self costs: by node for a tree, else by symbol. */
const SpCosts *sp_profile_self_costs(const SpProfile *profile);

SpCost sp_profile_total(const SpProfile *profile, SpMetricId metric);

/* What to show beside that total: 0 unless the metric is `ticks`. */
SpCost sp_profile_untraced(const SpProfile *profile, SpMetricId metric);

/* A new reference to the graph, derived if the profile is a tree. */
SpCallGraph *sp_profile_graph(const SpProfile *profile);

/* The same, but perhaps without arcs. */
SpCallGraph *sp_profile_function_costs(const SpProfile *profile);

static inline SpValue sp_metric_value(const SpMetric *metric, SpCost cost)
{
    return sp_value_scaled(cost, metric->scale);
}

SpMetric sp_metric_copy(const SpMetric *metric);
void sp_metric_clear(SpMetric *metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpProfile, sp_profile_free)

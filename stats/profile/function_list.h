/* The functions of a profile with their costs in one metric. It outlives the profile. */
#pragma once

#include "stats/profile/profile.h"

/* The metrics that an O3 CPU's ticks split into. */
#define SP_N_STATES 4
extern const char *const sp_state_names[SP_N_STATES];

typedef struct {
    const char *label; /* see sp_symbols_label() */
    const char *name;
    const char *file; /* "" where unknown */
    SpCost self;
    SpCost total; /* 0 for a flat profile */
    int64_t calls;
    int64_t primitive_calls;
    SpCost instructions;        /* its own, if `has_instructions` */
    SpCost states[SP_N_STATES]; /* of its own ticks, if `has_states` */
} SpFunctionCost;

typedef struct {
    SpFunctionCost *rows;
    size_t count;
    size_t n_left_out;     /* by the limit */
    bool has_instructions; /* the metric is `ticks`, and the profile also has `insts` */
    bool has_states;       /* likewise */
    GStringChunk *text;
} SpFunctionList;

typedef enum {
    SP_BY_SELF,
    SP_BY_TOTAL,
    SP_BY_CALLS,
    SP_BY_NAME,
} SpFunctionOrder;

/* The first `limit` functions (0 for all) in that order, with ties by name. */
SpFunctionList *sp_function_list_new(const SpProfile *profile, SpMetricId metric,
                                     SpFunctionOrder order, size_t limit);

/* The same for its instructions, named FUNCTION+OFFSET, in no order. The cost of a function that is
 * no one instruction's is FUNCTION+unresolved. */
SpFunctionList *sp_function_list_of_instructions(const SpProfile *profile, SpMetricId metric);

void sp_function_list_free(SpFunctionList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpFunctionList, sp_function_list_free)

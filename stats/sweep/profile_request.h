/* What a command wants of each run's profiles. */
#pragma once

#include "stats/format/format.h"
#include "stats/profile/filter.h"
#include "stats/profile/function_list.h"

/* The name of the sum of a run's CPUs. */
#define SP_MERGED_CPU "all"

typedef struct {
    SpReadOptions read;  /* the sweep fills in `threads` and `progress` */
    GArray *cpu_numbers; /* of uint64_t; NULL for all the CPUs of the job's system */
    const char *mode;    /* "user" or "kernel", for only that mode's profiles; else NULL */
    bool merge_cpus;
    const char *metric;        /* NULL for each profile's main one */
    char *const *more_metrics; /* NULL, or a list that ends with NULL */
    SpProfileFilter filter;
    SpRules *rules; /* needed by `want_categories` and `filter.no_idle` */

    /* A run with no profile file at all is `missing`, but no damage, and nothing is said. */
    bool optional;

    bool want_categories;

    bool want_claims;
    bool want_origin;
    bool want_instructions;
    bool want_functions;
    SpFunctionOrder function_order;
    size_t function_limit; /* 0 for all */

    bool want_profile;
    bool want_lines;       /* in that profile */
    double prune_fraction; /* if not 0, a tree is kept as sp_profile_prune() leaves it */
} SpProfileRequest;

/* Whether the request chooses the profile with this name, in a job whose system is `system`. */
bool sp_profile_request_takes_cpu(const SpProfileRequest *request, const char *system,
                                  const char *cpu);

/* Frees `cpu_numbers`, `filter` and `rules`. The strings are borrowed. */
void sp_profile_request_clear(SpProfileRequest *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpProfileRequest, sp_profile_request_clear)

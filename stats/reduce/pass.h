/* One pass over the runs, which each mode of `reduce` makes. */
#pragma once

#include "stats/reduce/plan.h"

typedef enum {
    SP_PASS_REDUCE,
    SP_PASS_PLAN,
    SP_PASS_REVIEW, /* plans again after a cluster's work, so never under --force */
} SpPassKind;

typedef struct {
    SpReduction *reductions; /* by job */
    size_t count;
    size_t n_in_state[SP_REDUCE_STATES];
    size_t n_damaged;
} SpReducePass;

/* Prints each run's notes, and the files that it wrote. `pass` starts zeroed. */
void sp_reduce_pass_run(SpReducePass *pass, SpPassKind kind, const SpReduceRequest *request,
                        const SpJobSet *jobs);

/* One line on stderr, such as "3 reduced, 17 up to date". */
void sp_reduce_pass_summarize(const SpReducePass *pass);

/* Fails if a write failed or no run could be read, and under --strict for any damage. */
bool sp_reduce_pass_judge(const SpReducePass *pass, bool strict, GError **error);

void sp_reduce_pass_clear(SpReducePass *pass);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpReducePass, sp_reduce_pass_clear)

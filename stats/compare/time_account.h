/* The difference between two runs' times, split exactly among its causes.
 *
 * Time is instructions x CPI x clock period, and the CPI is the sum of its stack. Where several
 * factors changed, each gets the mean of its effect over every order of changing them. */
#pragma once

#include "stats/compare/comparison.h"
#include "stats/measure/time_facts.h"

/* A stat that moved with a cause. */
typedef struct {
    const char *label; /* of the rates, such as "cycles per L1D miss" */
    char *stat;        /* the name of the amounts */
    double rate[SP_SIDES];
    double amount[SP_SIDES];
} SpTimeClue;

typedef struct {
    const char *name;       /* "insts", "clock", a part of the stack, or "cpi" for all of those */
    const char *phrase;     /* such as "it waits longer for data" */
    double value[SP_SIDES]; /* instructions, ticks in a cycle, or cycles per instruction */
    const char *label;      /* of those values */
    SpValue delta;          /* in ticks */
    bool is_estimate;
    GArray *clues;       /* of SpTimeClue; empty unless it is one of the large causes */
    GPtrArray *settings; /* of SpSettingChange, borrowed: the same, of those that bear on it */
} SpTimeCause;

/* It borrows strings from the reader of its facts. */
typedef struct SpTimeAccount {
    const char *cpu[SP_SIDES];
    guint n_cores[SP_SIDES];
    SpValue ticks[SP_SIDES];
    bool counts_cycles; /* in place of ticks */
    double frequency;   /* NaN if it is not known */
    bool may_be_noise;  /* the repeats overlap; the caller sets it */
    GArray *causes;     /* of SpTimeCause, from the one that did most to bring the change about */
} SpTimeAccount;

/* `settings` is an array of SpSettingChange. NULL if only one side counts time in cycles. */
SpTimeAccount *sp_time_account_new(const SpTimeReader *reader, const SpTimeFacts read[SP_SIDES],
                                   const GArray *settings);
void sp_time_account_free(SpTimeAccount *account);

static inline const SpTimeCause *sp_time_cause(const SpTimeAccount *account, guint index)
{
    return &g_array_index(account->causes, SpTimeCause, index);
}

/* new - base, in ticks. */
double sp_time_account_delta(const SpTimeAccount *account);

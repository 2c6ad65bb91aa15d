/* A flag that can have no effect is bad usage. Each command says when its flags apply:
 *
 *     const SpFlagRule rules[] = {
 *         {draws_graph, .names = "max-nodes dot-style", .reason = "is for a graph; add -d"},
 *         {0},
 *     };
 *     return sp_check_flag_rules(given, rules, error);
 */
#pragma once

#include "stats/cli/flags.h"

typedef struct {
    bool applies;
    const char *names;   /* of the flags, with spaces between; may be NULL */
    const SpFlag *table; /* more flags; may be NULL */
    const char *reason;  /* goes on from the flag's name; NULL ends a list of rules */
} SpFlagRule;

/* Fails for the first of the given flags that is in a rule that doesn't apply. */
bool sp_check_flag_rules(const SpGivenFlags *given, const SpFlagRule *rules, GError **error);

/* Whether any flag of the table was given. */
bool sp_was_any_given(const SpGivenFlags *given, const SpFlag *table);

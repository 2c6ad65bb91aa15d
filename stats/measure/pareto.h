/* Which rows are worth having: those that no other beats on one goal and equals on the rest. */
#pragma once

#include "stats/measure/results.h"

typedef struct {
    char *measure; /* the name of a column */
    bool wants_most;
} SpGoal;

/* An array of SpGoal, from "max:ipc,min:area". */
GArray *sp_parse_goals(const char *text, GError **error);

/* The table with `has_front`, and `is_on_front` in each row. Rows compete within one dump, CPU or
 * interval. One that lacks a goal's value is not on the front. */
SpResults *sp_mark_pareto_front(SpResults *results, const GArray *goals, GError **error);

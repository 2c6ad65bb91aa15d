/* One element of a baseline's `runs`, for baseline_read.c. */
#pragma once

#include "stats/study/baseline.h"
#include "util/json_value.h"

/* What all runs share, from the members that came before `runs`. */
typedef struct {
    const SpJson *base_config; /* may be NULL */
    GHashTable *units;         /* by measure */
    SpMeasures *texts;         /* keeps the settings */
} SpBaselineShared;

/* Adds the job and its row. The error has no place. */
bool sp_baseline_add_run(SpBaseline *baseline, const SpJson *entry, const SpBaselineShared *shared,
                         GError **error);

/* Finds the members of `object` by key, each as its string or NULL. It borrows them. */
GHashTable *sp_baseline_index(const SpJson *object);

/* A copy of an array of strings, ending with NULL; NULL if `array` is anything else. */
char **sp_baseline_texts(const SpJson *array);

/* One element of a baseline's `runs`, for baseline_read.c. */
#pragma once

#include <json-c/json.h>

#include "stats/measure/measures.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Adds the job to `jobs`, and its measures to `measures`. `header` has the members that came
 * before `runs`. The error has no place. */
bool sp_baseline_add_run(json_object *entry, json_object *header, SpJobSet *jobs,
                         SpMeasures *measures, GError **error);

/* The member `key` if it has that type; else NULL. */
json_object *sp_baseline_member(json_object *object, const char *key, json_type type);

/* A copy of an array of strings, ending with NULL; NULL if `array` is anything else. */
char **sp_baseline_texts(json_object *array);

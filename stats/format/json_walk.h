/* Walks the outer arrays and objects of a JSON file, and parses one inner value at a time.
 * (json-c needs 18 times a document's size to hold it whole.) */
#pragma once

#include <json-c/json.h>
#include <stdio.h>

#include "util/input.h"

#define SP_JSON_MAX_DEPTH 1000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

typedef struct {
    SpInput *input;
    json_tokener *tokener;
    uint64_t line;
    bool is_cut; /* a call failed because the input ended */
} SpJsonWalk;

SpJsonWalk sp_json_walk_start(SpInput *input);
void sp_json_walk_clear(SpJsonWalk *walk);

/* The next character that isn't blank, which is left unread; EOF at the end. */
int sp_json_peek(SpJsonWalk *walk);

/* Parses the next value, which the caller puts. JSON's null is NULL. */
bool sp_json_take(SpJsonWalk *walk, json_object **value, GError **error);

/* Must take or skip one value. `key` is NULL in an array. */
typedef bool (*SpJsonVisit)(SpJsonWalk *walk, const char *key, void *data, GError **error);

/* Visits the members of the array or object that comes next. A last comma is allowed. */
bool sp_json_visit(SpJsonWalk *walk, SpJsonVisit visit, void *data, GError **error);

/* Passes over the next value, a member at a time. */
bool sp_json_skip(SpJsonWalk *walk, GError **error);

/* A string's text or a number as it was written; NULL for anything else. The value owns it. */
const char *sp_json_text(json_object *value);

/* The same for a member of `object`, which may be NULL or no object. */
const char *sp_json_member_text(json_object *object, const char *key);

/* sp_fail_at() for the current line. */
#define sp_json_fail(walk, error, ...) \
    sp_fail_at(error, sp_input_path((walk)->input), (walk)->line, __VA_ARGS__)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpJsonWalk, sp_json_walk_clear)

/* A parsed JSON value. util/json.h reads them.
 *
 * The functions here take NULL and values of any kind, so that lookups can be chained. */
#pragma once

#include "util/json_node.h"
#include "util/value.h"

static inline bool sp_json_is(const SpJson *value, SpJsonKind kind)
{
    return value && value->kind == kind;
}

/* How many items or members an array or object has; 0 for anything else. */
static inline size_t sp_json_count(const SpJson *value)
{
    return value && !value->text ? value->length : 0;
}

/* A loop over the items of an array or the members of an object, in the file's order. */
#define SP_JSON_EACH(item, parent)                                                       \
    for (const SpJson *item##_parent = (parent),                                         \
                      *(item) = sp_json_count(item##_parent) ? item##_parent + 1 : NULL; \
         (item) && (item) < item##_parent + item##_parent->n_nodes; (item) += (item)->n_nodes)

/* The first member with this key, or NULL. It and sp_json_at() search from the start. */
const SpJson *sp_json_get(const SpJson *object, const char *key);
const SpJson *sp_json_at(const SpJson *array, size_t index);

/* The same member, but only if it is of this kind. */
const SpJson *sp_json_get_as(const SpJson *object, const char *key, SpJsonKind kind);

/* A string's text, or a number as it was written; NULL for anything else. */
static inline const char *sp_json_text(const SpJson *value)
{
    bool has_text = value && (value->kind == SP_JSON_STRING || value->kind == SP_JSON_NUMBER);
    return has_text ? value->text : NULL;
}

/* The same as a span, which is empty for anything else. */
static inline SpSpan sp_json_span(const SpJson *value)
{
    return value && sp_json_text(value) ? (SpSpan){value->text, value->length} : sp_span_of("");
}

/* A string's text; NULL for anything else. */
static inline const char *sp_json_string(const SpJson *value)
{
    return value && value->kind == SP_JSON_STRING ? value->text : NULL;
}

/* Exact where the digits fit in 64 bits. Absent for anything but a number. */
SpValue sp_json_number(const SpJson *value);

/* False unless the value is a number of digits alone that fits. */
bool sp_json_u64(const SpJson *value, uint64_t *number);

/* A copy that outlasts its reader. Free it with g_free(). */
SpJson *sp_json_copy(const SpJson *value);

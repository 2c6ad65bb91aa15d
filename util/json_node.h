/* How a parsed JSON value lies in memory. This is shared with C++, so it includes no more. */
#pragma once

#include <stdint.h>

typedef enum {
    SP_JSON_NULL,
    SP_JSON_BOOL,
    SP_JSON_NUMBER, /* NaN, Infinity and -Infinity too, as Python and so gem5 write them */
    SP_JSON_STRING,
    SP_JSON_ARRAY,
    SP_JSON_OBJECT,
} SpJsonKind;

/* An array or object is followed directly by all that it contains. */
typedef struct {
    const char *key;  /* NULL outside an object */
    const char *text; /* a string unescaped, other scalars as written; NULL for the rest */
    uint32_t length;  /* of `text`, or else the number of items or members */
    uint32_t n_nodes; /* this one and all inside it */
    uint32_t line;
    SpJsonKind kind;
} SpJson;

#define SP_JSON_MAX_DEPTH 1000

/* For what is held at once. A file that is read piece by piece may have any size. */
#define SP_JSON_MAX_MIB 64
#define SP_JSON_MAX_VALUES 4000000
